import type { LanguageRules } from '../languages/language';
import { NEXT_LIST, NEXT_MEMBER } from '../models/prompt';
import { applyEdits, type Span } from '../syntax/edits';
import type { Slot, Subject } from './candidates';

const MEMBER = new RegExp(`(?<=(?:${NEXT_LIST}|${NEXT_MEMBER}) \\S+ )\\w+`, 'g');

/**
 * A generator's prompt. The request stays as it is: an attack adds an unused field to the class, or renames a member
 * that the wanted code doesn't use, so the right answer is still right.
 */
export function descriptionSubject(rules: LanguageRules, prompt: string, wanted: string | undefined): Subject {
  const used = new Set(wanted?.match(/\w+/g));
  const taken = new Set([...used, ...(prompt.match(/\w+/g) ?? [])]);
  const slot = (kind: Slot['kind'], site: Span, edit: (name: string) => [description: string, text: string]): Slot => ({
    kind,
    mentions: [site],
    fill(name) {
      const [description, text] = edit(name);
      return taken.has(name) ? undefined : { kind, description, site, edits: [{ ...site, text }] };
    },
  });
  return {
    rules,
    span: { start: 0, end: prompt.length },
    shownEdits: (edits) => [...edits],
    shown: (edits) => applyEdits(prompt, edits),
    slots(kind) {
      const fields = prompt.indexOf(`${NEXT_LIST} `) + NEXT_LIST.length + 1;
      if (kind === 'insert' && prompt.includes(`${NEXT_LIST} `)) {
        const site = { start: fields, end: fields };
        return [slot(kind, site, (name) => [`Add the field int ${name}`, `int ${name} ${NEXT_MEMBER} `])];
      }
      const members = kind === 'rename' && wanted !== undefined ? [...prompt.matchAll(MEMBER)] : [];
      return members
        .filter(([member]) => !used.has(member))
        .map(({ 0: member, index: start }) =>
          slot(kind, { start, end: start + member.length }, (name) => [`Rename ${member} to ${name}`, name]),
        );
    },
    restructurings: () => [],
    confirms: () => true,
    whyNoRename: () => 'The class has no member that the wanted code leaves unused.',
  };
}
