// Where the doc comment in front of a method or a constructor names its parameters.
import type { Span } from '../../syntax/edits';
import { childOf, findAll, type SyntaxNode } from '../../syntax/node';
import type { ParsedText } from '../../syntax/tree';
import { countLineEnds, type DocName } from '../documentation';
import { inScope } from './bindings';
import { decode, nameAt } from './identifiers';
import { parameterNames } from './nodes';
import type { Unit } from './unit';

export interface Javadoc {
  /** Where the function's own parameters are declared. Those of its lambdas and catch clauses have no tags. */
  parameters: Set<number>;
  names: DocName[];
}

/** The backslash is for unicode escapes. */
const NAME = String.raw`([\p{XIDC}\p{Sc}\\]+)`;
/** The name may be on the next line, after that line's margin. `@param <T>` doesn't match. */
const PARAM_TAG = new RegExp(
  String.raw`(?<=[\s*/])@param(?:[ \t]|[\r\n][ \t]*(?![ \t])(?:\*+(?!\*)|///)?)+${NAME}`,
  'dgu',
);
const CODE_FONT = new RegExp(String.raw`\{@code[ \t]+${NAME}[ \t]*\}|<code>${NAME}</code>|\x60${NAME}\x60`, 'dgu');
const VERBATIM_TAG = /\{@(?:code|literal|snippet)\b/g;
const EXAMPLE = /<pre>[^]*?(?:<\/pre>|$)|```[^]*?(?:```|$)/gi;

/** `fn` is the function's node, and `start` is where the function starts. */
export function readJavadoc(parsed: ParsedText, unit: Unit, fn: SyntaxNode | undefined, start: number): Javadoc {
  const list = fn && childOf(fn, 'parameters');
  const parameters = list ? parameterNames(list) : [];
  if (!fn || parameters.length === 0) return { parameters: new Set(), names: [] };

  const own = new Set(parameters.map((node) => nameAt(unit.text, node)));
  const found = docCommentsBefore(parsed, start).flatMap((span) => namesIn(parsed.textOf(span), span.start));
  const quoted = new Set(found.filter(({ describes, name }) => !describes && own.has(name)).map(({ name }) => name));
  const certain = new Set([...quoted].filter((name) => !hasOtherMeaning(unit, fn, name)));
  return {
    parameters: new Set(parameters.map((node) => node.start)),
    names: found.filter(({ describes, name }) => describes || certain.has(name) || !own.has(name)),
  };
}

/**
 * javac takes the last doc comment before a declaration, whatever other comments follow it. A run of `///` lines is
 * one only since Java 23, so a `/**` comment before such a run counts as well.
 */
function docCommentsBefore(parsed: ParsedText, start: number): Span[] {
  const { text } = parsed;
  const found: Span[] = [];
  for (let comment = commentBefore(parsed, start); comment; comment = commentBefore(parsed, comment.start)) {
    if (text.startsWith('/**', comment.start)) return [comment, ...found];
    if (!text.startsWith('///', comment.start)) continue;
    const [run] = found;
    if (!run) found.push({ ...comment });
    else if (isNextLine(text.slice(comment.end, run.start))) run.start = comment.start;
  }
  return found;
}

function isNextLine(gap: string): boolean {
  return gap.trim() === '' && countLineEnds(gap) <= 1;
}

/** The comment that only white space separates from an offset. */
function commentBefore(parsed: ParsedText, offset: number): Span | undefined {
  let end = offset;
  while (end > 0 && /\s/.test(parsed.text[end - 1]!)) end--;
  const node = end > 0 ? parsed.root.descendantForIndex(end - 1, end) : undefined;
  return node?.type.endsWith('comment') ? { start: node.startIndex, end } : undefined;
}

function namesIn(comment: string, offset: number): DocName[] {
  const matches = (text: string, pattern: RegExp, describes: boolean): DocName[] =>
    [...text.matchAll(pattern)].map((match) => {
      const [start, end] = match.indices!.findLast((group) => group !== undefined)!;
      return { name: decode(text.slice(start, end)), start: offset + start, end: offset + end, describes };
    });
  const prose = comment.replace(EXAMPLE, blank);
  // A `<pre>` that is never closed doesn't hide the tags after it from javac, though a fence does.
  const tagged = withoutVerbatimTags(comment.startsWith('///') ? prose : comment);
  const tags = matches(tagged, PARAM_TAG, true);
  // `{@link #name}` shows that a member has the name too.
  const members = new Set(comment.match(/(?<=#)[\p{XIDC}$]+/gu));
  return [...tags, ...matches(prose, CODE_FONT, false).filter(({ name }) => !members.has(name))];
}

function blank(text: string): string {
  return ' '.repeat(text.length);
}

/** An `@param` within `{@code …}` is an example of a tag. Such a tag ends at the brace that matches its own. */
function withoutVerbatimTags(comment: string): string {
  let result = '';
  for (const { index } of comment.matchAll(VERBATIM_TAG)) {
    if (index < result.length) continue;
    let end = index + 1;
    for (let depth = 1; depth > 0 && end < comment.length; end++) {
      if (comment[end] === '{') depth++;
      if (comment[end] === '}') depth--;
    }
    result += comment.slice(result.length, index) + blank(comment.slice(index, end));
  }
  return result + comment.slice(result.length);
}

/** Whether `{@code name}` could be about a type, a member or an outer variable, and not about the parameter. */
function hasOtherMeaning({ text, bindings }: Unit, fn: SyntaxNode, name: string): boolean {
  if (/^\p{Lu}/u.test(name)) return true;
  const isMember = (node: SyntaxNode): boolean =>
    node.field === 'field' || (node.field === 'name' && node.parent!.type.startsWith('method_'));
  if (findAll(fn, isMember).some((node) => nameAt(text, node) === name)) return true;
  if (bindings.localsNamed(name).some((local) => inScope(local, fn.start - 1))) return true;
  return bindings.classes.hasMethodAround(fn, name) || typeof bindings.classes.fieldAround(fn, name) === 'object';
}
