// Where a comment in the style of Doxygen or of kernel-doc names a function's parameters.
import type { DocName } from '../documentation';

const NAME = String.raw`[\p{ID_Continue}$]+`;
/** White space, with the margin of any new line. It matches in one way only, or blank lines would take ages. */
const GAP = String.raw`(?:[ \t]|[\r\n][ \t]*(?![ \t])(?:\*+(?!\*)|//[/!]?)?)`;
/** An `@` within a word is part of an address, and a doubled one is an escape. */
const COMMAND = String.raw`(?<![\p{ID_Continue}@\\])[@\\]`;
const LINE_START = String.raw`^[ \t/*!]*`;
const DIRECTION = String.raw`[ \t]*\[[ \t,a-zA-Z/]*\]`;

const pattern = (source: string): RegExp => new RegExp(source, 'dgmu');

/** `@param x`, `\param[in,out] x` and `@param x,y`. */
const PARAM = pattern(String.raw`${COMMAND}param(?:${DIRECTION}${GAP}*|${GAP}+)\**(${NAME}(?:,[ \t]*${NAME})*)`);
const PARAM_LINE = pattern(String.raw`${LINE_START}[@\\]param[\s[]`);
/** `@p x` and `\a x`. A name with parentheses is a function's. */
const REFERENCE = pattern(String.raw`${COMMAND}[pa]${GAP}+(${NAME})(?![\p{ID_Continue}$(])`);
const KERNEL_ENTRY = pattern(String.raw`${LINE_START}@(${NAME})[ \t]*:`);
const KERNEL_REFERENCE = pattern(String.raw`(?<![\p{ID_Continue}@\\])@(${NAME})`);
const COMMAND_LINE = pattern(String.raw`${LINE_START}[@\\]\w`);
/** Doxygen's commands of one letter, which stand within prose as kernel-doc's names do. */
const INLINE_COMMAND = /^[abcefnp]$/;

/** These Doxygen commands give a comment a subject other than the declaration after it. */
const OTHER_SUBJECT = pattern(
  String.raw`${LINE_START}[@\\](?:file|def|var|typedef|struct|union|enum|class|page|mainpage|name|defgroup|addtogroup|dir)\b`,
);
const FUNCTION_COMMAND = /[@\\]fn\s[^(\r\n]*?([\p{ID_Continue}$]+)[ \t]*(?:\(|$)/mu;
/** kernel-doc begins with its subject: `struct point - …`, `DOC: …`, `area() - …` or `area - …`. */
const OTHER_HEADING = /^[\s/*!]*(?:DOC:|(?:struct|union|enum|typedef|define) +\w+(?:\(\))? *[-:])/;
const FUNCTION_HEADING = /^[\s/*!]*([\p{ID_Continue}$]+) ?\(\) *[-:]/u;
const BARE_HEADING = /^[\s/*!]*([\p{ID_Continue}$]+)(?: +- |: *[\r\n])/u;

/** The offsets are the comment's own. A comment that says it is about something else names nothing. */
export function docNamesIn(comment: string, functionName: string, parameters: ReadonlySet<string>): DocName[] {
  const isKernelDoc = isInKernelStyle(comment, parameters);
  const heading = FUNCTION_HEADING.exec(comment) ?? (isKernelDoc ? BARE_HEADING : FUNCTION_COMMAND).exec(comment);
  if (OTHER_HEADING.test(comment) || (heading && heading[1] !== functionName)) return [];
  if (!isKernelDoc) {
    return comment.search(OTHER_SUBJECT) >= 0 ? [] : [...paramNames(comment), ...namesOf(comment, REFERENCE, false)];
  }
  const entries = new Set(namesOf(comment, KERNEL_ENTRY, true).map(({ start }) => start));
  return namesOf(comment, KERNEL_REFERENCE, false).map((it) => ({ ...it, describes: entries.has(it.start) }));
}

/** The styles must be told apart: `@p` and `@file` are commands in one, and parameters in the other. */
function isInKernelStyle(comment: string, parameters: ReadonlySet<string>): boolean {
  if (comment.search(PARAM_LINE) >= 0) return false;
  if (namesOf(comment, KERNEL_ENTRY, true).some(({ name }) => parameters.has(name))) return true;
  const references = namesOf(comment, KERNEL_REFERENCE, false);
  const areParameters = references.every(({ name }) => parameters.has(name) && !INLINE_COMMAND.test(name));
  return references.length > 0 && areParameters && comment.search(COMMAND_LINE) < 0;
}

function namesOf(comment: string, search: RegExp, describes: boolean): DocName[] {
  return [...comment.matchAll(search)].map((match) => {
    const [start, end] = match.indices![1]!;
    return { name: match[1]!, start, end, describes };
  });
}

function paramNames(comment: string): DocName[] {
  const lists = namesOf(comment, PARAM, true).map((list) =>
    namesOf(list.name, pattern(`(${NAME})`), true).map((it) => ({
      ...it,
      start: list.start + it.start,
      end: list.start + it.end,
    })),
  );
  // In `@param n, a count` the description has begun, if `a` has a tag of its own.
  const tagged = new Set(lists.map(([first]) => first!.name));
  return lists.flatMap((list) => list.filter(({ name }, at) => at === 0 || !tagged.has(name)));
}
