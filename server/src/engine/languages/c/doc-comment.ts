// Finds the comment that documents a function's definition.
import type { Span } from '../../syntax/edits';
import { countLineEnds } from '../documentation';
import { Lexer } from './tokens';

const COMMENT = /\/\*[^]*?\*\/|\/\/(?:\\[ \t]*(?:\r\n?|\n)|[^\r\n])*/g;
/** How Doxygen and kernel-doc mark a comment as documentation. With `<`, it is about what comes before it. */
const MARKED = /^(?:\/\*[*!]|\/\/[/!])/;
const LOOKS_BACK = /^(?:\/\*[*!]|\/\/[/!])</;
/** A remark such as `ARGSUSED` can stand between a function and its documentation. Code or a tag is no such remark. */
const CODE_OR_TAG = /[;{}@\\]/;

/** `lead` runs from the end of some earlier token, or the start of the file, to the start of the function. */
export function docCommentAfter(text: string, lead: Span): Span | undefined {
  const gap = { start: endOfLastToken(text, lead), end: lead.end };
  let next = gap.end;
  for (const comment of commentsIn(text, gap).reverse()) {
    const body = text.slice(comment.start, comment.end);
    if (MARKED.test(body)) return LOOKS_BACK.test(body) ? undefined : comment;
    // An unmarked comment belongs to the function only by standing close to it, on lines of its own.
    if (endsLineOfCode(text, gap, comment) || countLineEnds(text.slice(comment.end, next)) > 1) return undefined;
    if (CODE_OR_TAG.test(body)) return comment;
    next = comment.start;
  }
  return undefined;
}

function endOfLastToken(text: string, { start, end }: Span): number {
  const lexer = new Lexer(text, start);
  let last = start;
  for (let token = lexer.next(); token && token.start < end; token = lexer.next()) last = token.end;
  return last;
}

function endsLineOfCode(text: string, gap: Span, comment: Span): boolean {
  return gap.start > 0 && countLineEnds(text.slice(gap.start, comment.start)) === 0;
}

/** Line comments of one kind on consecutive lines are one comment. */
function commentsIn(text: string, gap: Span): Span[] {
  const comments: Span[] = [];
  const kindOf = ({ start }: Span): string | undefined => /^\/\/(?:[/!]<?)?/.exec(text.slice(start, start + 4))?.[0];
  for (const match of text.slice(gap.start, gap.end).matchAll(COMMENT)) {
    const start = gap.start + match.index;
    const comment = { start, end: start + match[0].length };
    const last = comments.at(-1);
    const isSameKind = last !== undefined && kindOf(last) !== undefined && kindOf(last) === kindOf(comment);
    if (isSameKind && countLineEnds(text.slice(last.end, start)) === 1 && !endsLineOfCode(text, gap, last)) {
      last.end = comment.end;
    } else comments.push(comment);
  }
  return comments;
}
