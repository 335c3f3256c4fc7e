import type { Span } from '../../syntax/edits';
import { indentationAt, lineStart } from '../../syntax/lines';
import type { FunctionReadings, View } from './function-readings';
import { readDirective } from './preprocessor/directives';
import type { Statement } from './reader/reading';
import { NORETURN_FUNCTIONS } from './standard-names';

/** A gap between the items of a block. */
export interface Place {
  /** Why no statement can go here. */
  refusal: string | undefined;
  afterLabel: boolean;
  /** The block, in each configuration that has this gap. */
  blocks: { view: View; block: Statement; span: Span }[];
}

export const NOT_A_PLACE =
  'A statement can only go between the statements of a block: not within one, nor as the body of an if, else or loop that has no braces (C11 6.8).';
const UNREACHABLE = 'No statement here would ever run.';

/** A function's gaps, by the offset of the token that follows. A gap counts only if every configuration has it. */
export function findPlaces(fn: FunctionReadings): Map<number, Place> {
  const places = new Map<number, Place>();
  for (const view of fn.views) new Flow(view, places).walk(view.body, true);
  const shown = new Map<unknown, number>();
  for (const run of fn.views.flatMap(({ runs }) => runs)) shown.set(run, (shown.get(run) ?? 0) + 1);

  const afterDirective = new Map<number, string>();
  for (let index = 0, bound = ''; index < fn.tokens.length && fn.directives.length > 0; index++) {
    const token = fn.tokens[index]!;
    if (token.kind !== 'directive') {
      if (bound) afterDirective.set(token.start, bound);
      bound = '';
    } else {
      const { keyword, kind } = readDirective(token.text);
      if (kind === 'include' || keyword === 'pragma') bound = keyword;
    }
  }
  for (const [offset, place] of places) {
    const run = fn.runAt(offset);
    if (place.blocks.length !== shown.get(run))
      place.refusal = 'With some macros or #if branches, no statement starts here.';
    else if (run.branch?.dead) place.refusal = UNREACHABLE;
    else if (afterDirective.has(offset))
      place.refusal = `The #${afterDirective.get(offset)} above may govern what follows it.`;
    else if (followsSplice(fn.text, offset))
      place.refusal = 'The line above ends with a backslash, which joins this one to it.';
  }
  return places;
}

function followsSplice(text: string, offset: number): boolean {
  let at = offset - 1;
  while (text.charCodeAt(at) <= 32) at--;
  return text[at] === '\\';
}

/** The indentation of the statements of the block around a gap. */
export function indentationOf({ blocks }: Place, offset: number): string {
  const { view, block, span } = blocks[0]!;
  const { source, tokens } = view.reading;
  const items = block.children.filter(({ kind }) => kind !== 'label' && kind !== 'case');
  const next = firstAtOrAfter(items, (item) => tokens[item.from]!.start >= offset);
  const model = view.sourceOf(items[next]?.from ?? -1) === offset ? items[next] : (items[next - 1] ?? items[next]);
  const start = model && tokens[model.from]!.start;
  if (start !== undefined && start > span.start) return indentationNear(source, start);
  const outer = indentationNear(source, span.start);
  return outer + (outer.includes('\t') ? '\t' : '    ');
}

function indentationNear(text: string, offset: number): string {
  // A window, because looking for the start of one endless line from each of its statements takes quadratic time.
  const near = text.slice(Math.max(0, offset - 400), offset);
  return lineStart(near, near.length) > 0 || offset <= 400 ? indentationAt(near, near.length) : '';
}

function firstAtOrAfter<T>(items: T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Follows control through one configuration. */
export class Flow {
  /** The enclosing loops and switches. */
  private readonly frames: {
    statement: Statement;
    entered: boolean;
    left: boolean;
    continued: boolean;
    hasDefault: boolean;
  }[] = [];

  constructor(
    private readonly view: View,
    private readonly places = new Map<number, Place>(),
  ) {}

  /** Whether control can pass the statement's end, given whether it reaches its start. */
  walk(statement: Statement, reached: boolean): boolean {
    const { reading } = this.view;
    const [first, second] = statement.children;
    const word = reading.text(statement.from);
    switch (statement.kind) {
      case 'block':
        return this.walkBlock(statement, reached);
      case 'if': {
        const constant = this.constantOf(statement);
        const otherwise = reached && constant !== true;
        const passes = this.walk(first!, reached && constant !== false);
        return (second ? this.walk(second, otherwise) : otherwise) || passes;
      }
      case 'label':
      case 'case': {
        const frame =
          statement.kind === 'case' ? this.frames.findLast((one) => one.statement.kind === 'switch') : undefined;
        if (frame && word === 'default') frame.hasDefault = true;
        const entered = reached || (frame?.entered ?? true);
        return first ? this.walk(first, entered) : entered;
      }
      case 'jump': {
        const frame = this.frames.findLast((one) => word === 'break' || one.statement.kind !== 'switch');
        if (frame && reached && word === 'break') frame.left = true;
        if (frame && reached && word === 'continue') frame.continued = true;
        return false;
      }
      case 'function':
        this.walk(first!, true);
        return reached;
      case 'expression':
        return (
          reached && !(reading.after(statement.from + 1) === statement.to - 1 && this.neverReturns(statement.from))
        );
      case 'declaration':
        return reached;
      default:
        return this.walkLoop(statement, reached);
    }
  }

  private neverReturns(index: number): boolean {
    const { reading } = this.view;
    const name = reading.text(index);
    return (
      reading.targets[index] === 'free' && (NORETURN_FUNCTIONS.has(name) || reading.facts.kindOf(name) === 'noreturn')
    );
  }

  private walkLoop(statement: Statement, reached: boolean): boolean {
    const { kind, children } = statement;
    const frame = { statement, entered: reached, left: false, continued: false, hasDefault: false };
    const constant = kind === 'switch' ? undefined : this.constantOf(statement);
    // An unseen macro is a loop only if a block follows. Otherwise a `break` after it belongs to what is around it.
    const breakable = kind !== 'macro' || children[0]!.kind === 'block';
    if (breakable) this.frames.push(frame);
    const passes = this.walk(children[0]!, reached && kind !== 'switch' && (kind === 'do' || constant !== false));
    if (breakable) this.frames.pop();
    if (frame.left) return true;
    if (kind === 'switch') return passes || (reached && !frame.hasDefault);
    return constant !== true && (passes || frame.continued || (reached && kind !== 'do'));
  }

  private constantOf({ kind, header }: Statement): boolean | undefined {
    if (header === undefined) return undefined;
    const { reading } = this.view;
    const close = reading.partners[header]!;
    let [from, to] =
      kind === 'for' ? (reading.split(';', header + 1, close)[1] ?? [header, close]) : [header + 1, close];
    while (reading.text(from) === '(' && reading.after(from) === to) [from, to] = [from + 1, to - 1];
    if (from === to) return kind === 'for' || undefined;
    const text = to === from + 1 ? reading.text(from) : '';
    return /^(0|false)$/.test(text) ? false : /^([1-9]\d*|true)$/.test(text) || undefined;
  }

  private walkBlock(block: Statement, reached: boolean): boolean {
    const { reading, sourceOf } = this.view;
    const { tokens } = reading;
    const span = { start: tokens[block.from]?.start ?? 0, end: tokens[block.to - 1]?.end ?? 0 };
    const around = { view: this.view, block, span };
    let previous: Statement | undefined;
    for (let item = 0; item <= block.children.length; item++) {
      const next = block.children[item];
      const offset = next || !block.unfinished ? sourceOf(next?.from ?? block.to - 1) : undefined;
      if (offset !== undefined) {
        const place = this.places.get(offset) ?? { refusal: undefined, afterLabel: false, blocks: [] };
        this.places.set(offset, place);
        place.blocks.push(around);
        place.afterLabel ||= previous?.kind === 'label' || previous?.kind === 'case';
        place.refusal ??= reached ? this.separationRefusal(previous, next) : UNREACHABLE;
      }
      if (next) reached = this.walk(next, reached);
      previous = next;
    }
    return reached;
  }

  private separationRefusal(previous: Statement | undefined, next: Statement | undefined): string | undefined {
    const { reading } = this.view;
    const first = next ? reading.text(next.from) : '';
    if (previous?.unfinished) return 'The statement before this place is not finished.';
    if (first === 'else' || (next?.kind === 'expression' && /^[)\],.=?:]$/.test(first))) return NOT_A_PLACE;
    if (first === '__label__') return 'A __label__ declaration must come first in its block.';
    if (previous?.kind === 'expression' && previous.to - previous.from < 9) {
      const marks = reading.texts(previous.from, previous.to).some((text) => /fall_?thr(ough|u)/i.test(text));
      if (marks) return 'A fallthrough attribute must be followed by a case label.';
    }
    return undefined;
  }
}
