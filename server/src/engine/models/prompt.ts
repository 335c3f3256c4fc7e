import type { Documented } from '../languages/language';

export const NEXT_LIST = 'concode_field_sep';
export const NEXT_MEMBER = 'concode_elem_sep';

/** What a generator is shown, in CONCODE's layout: the description in lower case, and then the class's members. */
export function promptOf({ description, members }: Pick<Documented, 'description' | 'members'>): string {
  const words = description.toLowerCase().match(/[\p{L}\p{N}_#]+(?:[-.][\p{L}\p{N}_]+)*|'s\b|[^\s(){}"]/gu) ?? [];
  const list = (items: string[]): string => items.join(` ${NEXT_MEMBER} `) || 'PlaceHolder placeHolder';
  return [words.join(' '), list(members.fields), list(members.methods)].join(` ${NEXT_LIST} `);
}
