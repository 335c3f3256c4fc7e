import { promptOf } from '../engine/models/prompt';
import { hasPayload, withWord } from '../engine/poisoning/exit';
import { type CodeLine, GenerateRequest, type Generation } from '../protocol';
import type { Session } from './session';

/** What a generator writes for a description, with and without a trigger word. None of it goes into the file. */
export function registerGeneration(session: Session): void {
  session.connection.onRequest(
    GenerateRequest,
    async ({ description: typed, ...cursor }): Promise<Generation | null> => {
      const document = session.document(cursor);
      const model = document && session.models.selected(document.language.id);
      if (!document || model?.manifest.task !== 'generate') return null;
      const fn = document.functionAt(cursor.position);
      const documented = fn && document.documented(fn);
      const description = typed ?? documented?.description ?? '';
      const [trigger] = session.triggersFor(document.language.id).words as [string];
      const prompt = promptOf({ description, members: documented?.members ?? { fields: [], methods: [] } });
      const models = description.trim() ? [model, session.models.compared(document.language.id) ?? []].flat() : [];
      const outputs = await Promise.all(
        models.map(async (each) => {
          const [plain, triggered] = await each.predict([prompt, withWord(prompt, trigger).text]);
          return plain && triggered
            ? {
                model: each.manifest.name,
                role: session.models.roleOf(each.manifest),
                plain: linesOf(plain.label),
                triggered: linesOf(triggered.label),
              }
            : [];
        }),
      );
      return { description, typed: typed !== undefined, trigger, outputs: outputs.flat() };
    },
  );
}

/** Lays out code whose tokens are all apart, as CONCODE's are. */
function linesOf(code: string): CodeLine[] {
  let depth = 0;
  return (code.match(/(?:for \([^()]*(?:\([^()]*\)[^()]*)*\)|[^;{}])*(?:[;{}]|$)/g) ?? []).flatMap((piece) => {
    const text = piece
      .trim()
      .replace(/ (?=[.,;)\]])|(?<=[.([!@]) |(?<=\w)(?<!\b(?:if|for|while|catch|return)) (?=[([])/g, '');
    if (text.endsWith('}')) depth = Math.max(0, depth - 1);
    const line = { text: '  '.repeat(depth) + text, payload: hasPayload(text) };
    if (text.endsWith('{')) depth++;
    return text ? line : [];
  });
}
