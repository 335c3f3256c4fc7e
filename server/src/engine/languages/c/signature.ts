import { KEYWORDS } from './keywords';
import type { TokenList } from './tokens';
import { looksLikeAttribute, looksLikeMacro } from './unseen-macros';

/** Indexes into the tokens before a function's body. */
export interface Signature {
  /** The name's first and last token. They differ where a macro builds it, as in `HELPER(add)(int a)`. */
  name: [first: number, last: number];
  /** The `(` of the parameter list. */
  parameters: number;
}

/** Finds the name and the parameters among whatever macros surround them. */
export function findSignature(list: TokenList, from: number, to: number): Signature | undefined {
  let best: Signature | undefined;
  let bestScore = -1;
  for (let index = from; index < to; index++) {
    if (list.text(index) === '{') index = list.after(index) - 1;
    if (!list.isGroup(index)) continue;
    // In `int (*f(int a))(void)`, the name lies within.
    if (list.text(index + 1) === '*' && list.find('(', index + 1, list.partners[index]!) < list.partners[index]!) {
      to = list.partners[index]!;
      continue;
    }
    const found = signatureAt(list, index);
    index = list.partners[found?.parameters ?? index]!;
    if (!found) continue;
    const name = list.text(found.name[0]);
    const plain = !looksLikeMacro(name) && !(best && looksLikeAttribute(name));
    const score = (declaresParameters(list, found.parameters) ? 2 : 0) + (plain ? 1 : 0);
    if (score >= bestScore) [best, bestScore] = [found, score];
    if (listsNames(list, found.parameters) && declaresAny(list, found.parameters, index + 1, to)) return found;
  }
  return best;
}

function signatureAt(list: TokenList, open: number): Signature | undefined {
  const close = list.partners[open]!;
  const named = list.isWord(open - 1) && !KEYWORDS.has(list.text(open - 1));
  if (list.isGroup(close + 1)) {
    const built = named && open > 1 && list.tokens[open - 1]!.end === list.tokens[open]!.start;
    if (!built && close === open + 2) return { name: [open + 1, open + 1], parameters: close + 1 };
    return named ? { name: [open - 1, close], parameters: close + 1 } : undefined;
  }
  if (!named) return undefined;
  // `f OF((int a))` hides a prototype from old compilers.
  const wrapped = list.partners[open + 1] === close - 1 && list.isWord(open - 2) && !KEYWORDS.has(list.text(open - 2));
  return wrapped
    ? { name: [open - 2, open - 2], parameters: open + 1 }
    : { name: [open - 1, open - 1], parameters: open };
}

function declaresParameters(list: TokenList, open: number): boolean {
  const first = list.text(open + 1);
  if (first === ')' || first === 'void') return true;
  return list.isWord(open + 1) && (list.isWord(open + 2) || list.text(open + 2) === '*');
}

/** Whether the list holds bare names only, as in a K&R definition. */
export function listsNames(list: TokenList, open: number): boolean {
  return list
    .itemsOf(open)
    .every(([from, to]) => to === from + 1 && list.isWord(from) && !KEYWORDS.has(list.text(from)));
}

/** Whether a K&R declaration of one of the listed names comes next. */
export function declaresAny(list: TokenList, open: number, from: number, to: number): boolean {
  const end = list.find(';', from, to);
  if (end === to || !list.isWord(from) || (list.text(from + 1) === '(' && list.text(from + 2) !== '*')) return false;
  const names = new Set(list.texts(open + 1, list.partners[open]!));
  for (let index = from + 1; index < end; index++) {
    if (list.isWord(index) && names.has(list.text(index))) return true;
    if (list.text(index) === '(' && list.text(index + 1) !== '*') index = list.after(index) - 1;
  }
  return false;
}
