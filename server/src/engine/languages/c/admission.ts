import { LRUCache } from 'lru-cache';
import { findAll, partsOf } from '../../syntax/node';
import type { Parse } from '../language';
import { FunctionReadings, type View } from './function-readings';
import { TAG_KEYWORDS } from './keywords';
import type { NewNames } from './new-names';
import { Flow, type Place } from './places';
import type { FileFacts } from './preprocessor/file-facts';
import { endsOperand } from './reader/expressions';
import type { Reading, Statement } from './reader/reading';
import { HEADERS_TO_BRING, isStandardMacro } from './standard-names';
import { tokenize } from './tokens';

export const [OPENING, CLOSING] = ['void f(void) {\n', '\n}'];
export const ASSIGNMENT = /^(?:[-+*/%&|^]|<<|>>)?=$|^(?:\+\+|--)$/;

const verdicts = new LRUCache<string, string[] | false>({ max: 1024 });

/** False unless this is one statement. Our own reader accepts anything, so the grammar has the word on that. */
export function declaredNames(statement: string, parse: Parse): string[] | false {
  if (!verdicts.has(statement)) {
    using parsed = parse(OPENING + statement + CLOSING);
    const body = parsed.root.namedChildCount === 1 && parsed.root.firstNamedChild?.childForFieldName('body');
    const parts = body && !parsed.root.hasError ? partsOf(parsed.copy(body)) : [];
    const tokens = tokenize(`;\n${statement}\n;`);
    const plain = !/\\\s*$/.test(statement) && tokens.every(({ kind }) => kind !== 'directive');
    const isOne = plain && parts.length === 1 && parts[0]!.type !== 'function_definition';
    const names = parts.flatMap((part) =>
      findAll(part, ({ field, children, parent }) => {
        return children.length === 0 && (field === 'declarator' || (field === 'name' && parent!.type === 'enumerator'));
      }),
    );
    verdicts.set(statement, isOne && names.map((name) => parsed.textOf(name)));
  }
  return verdicts.get(statement)!;
}

/** The statement, with the file's macros expanded, as the body of a function of its own. */
export function readSnippet(statement: string, facts: FileFacts, position: number): View[] {
  const text = OPENING + statement + CLOSING;
  return new FunctionReadings(text, { start: 0, end: text.length }, facts, position).views;
}

/** Why a statement that parses can't go at a place. `names` is asked for only if the statement has any. */
export function snippetRefusal(view: View, place: Place, offset: number, names: () => NewNames): string | undefined {
  const { reading, body } = view;
  const { tokens, targets } = reading;
  if ([body, ...reading.innerBlocks].some((block) => escapes(reading, block, false, false))) {
    return 'The statement jumps, or has a label, so it could change what the function does.';
  }
  if (!passesItsEnd(view)) return 'The statement never ends.';

  for (let index = body.from; index < tokens.length; index++) {
    const { text } = tokens[index]!;
    if (ASSIGNMENT.test(text) && !assignsOwn(reading, index)) {
      return 'The statement assigns to something that it does not declare, so it could change what the function does.';
    }
    if (TAG_KEYWORDS.has(text) && reading.isWord(index + 1) && /^[{;]$/.test(reading.text(index + 2))) {
      const tag = reading.text(index + 1);
      if (place.blocks.some(({ view }) => view.reading.tokens.some((token) => token.text === tag))) {
        return `It could hide the ${text} ${tag} that the function uses (C11 6.2.1).`;
      }
    }
    if (targets[index] === 'free' && reading.text(index + 1) !== '(' && !isKnown(text, reading, offset, names())) {
      return `${text} is not declared here.`;
    }
  }

  const declares = body.children[0]?.kind === 'declaration' || /^_?[sS]tatic_assert$/.test(reading.text(body.from + 1));
  if (declares && place.afterLabel) return 'A declaration may not follow a label before C23 (C11 6.8.1).';
  for (const declaration of reading.declarations) {
    const token = { ...declaration.token, start: offset - 1, end: offset };
    // Only the statement's outermost names outlive it, and only those that it spells out are ours to judge.
    const outlives = declaration.scope.end === reading.source.length;
    if (!outlives && declaration.token.origin) continue;
    const scopes = outlives ? place.blocks.map(({ span }) => ({ ...span, names: [] })) : [];
    const refusal = names().refusal(
      token.text,
      scopes.map((scope) => ({ ...declaration, token, scope })),
    );
    if (refusal) return refusal;
  }
  if (
    declares &&
    hasVariableLength(reading) &&
    place.blocks.some(({ view, block }) => hasLabelAfter(view, block, offset))
  ) {
    return 'A jump to a later label could enter the scope of this variable-length array (C11 6.8.6.1).';
  }
  return undefined;
}

/** Calls are the user's choice, even of `exit`; a loop that never ends is not. */
function passesItsEnd(view: View): boolean {
  return view.body.children.every((item) => item.kind === 'expression' || new Flow(view).walk(item, true));
}

function escapes(reading: Reading, statement: Statement, inLoop: boolean, inSwitch: boolean): boolean {
  const { kind, from, children } = statement;
  if (kind === 'label' || (kind === 'case' && !inSwitch)) return true;
  if (kind === 'jump')
    return !(reading.text(from) === 'break' ? inLoop || inSwitch : reading.text(from) === 'continue' && inLoop);
  const loops = inLoop || kind === 'for' || kind === 'while' || kind === 'do';
  return children.some((child) => escapes(reading, child, loops, inSwitch || kind === 'switch'));
}

/** Whether the operator at an index initialises or changes one of the statement's own variables, and nothing else. */
function assignsOwn(reading: Reading, operator: number): boolean {
  const isOwn = (index: number): boolean => typeof reading.targets[index] === 'object';
  if (/^(\+\+|--)$/.test(reading.text(operator)) && !endsOperand(reading, operator - 1)) {
    return isOwn(operator + 1) && !/^(->|[[.(])$/.test(reading.text(operator + 2));
  }
  let start = operator - 1;
  for (; start > 0 && !/^[;,{}(=]$/.test(reading.text(start)); start--) {
    if (reading.partners[start]! >= 0) start = Math.min(start, reading.partners[start]!);
  }
  const declared = reading.declarations.some(
    ({ token }) => token.start > reading.tokens[start]!.start && reading.tokens.slice(start, operator).includes(token),
  );
  const designates = /^[.[]$/.test(reading.text(start + 1));
  return declared || designates || (isOwn(operator - 1) && reading.text(operator - 2) !== '*');
}

function isKnown(name: string, { facts }: Reading, offset: number, names: NewNames): boolean {
  if (names.isLocalAt(name, offset) || names.usesOuter(name) || facts.kindOf(name)) return true;
  if (HEADERS_TO_BRING.some(({ serves }) => serves.has(name)) || /^__\w+__$/.test(name)) return true;
  const headers = headersOf(name);
  return (
    headers?.some((header) => facts.included.has(header)) ?? (isStandardMacro(name) && facts.included.has(`${name}.h`))
  );
}

/** The headers that declare a well-known type or constant. Any one of them will do. */
export function headersOf(name: string): string[] | undefined {
  return STANDARD_NAMES.find(([pattern]) => pattern.test(name))?.[1];
}

/** The functions that a statement calls, and the standard streams that it names. */
export function libraryNamesIn(statement: string): Set<string> {
  const tokens = tokenize(statement);
  const used = tokens.filter(
    ({ kind, text }, at) => kind === 'word' && (tokens[at + 1]?.text === '(' || /^std(?:out|err)$/.test(text)),
  );
  return new Set(used.map(({ text }) => text));
}

const STANDARD_NAMES: [RegExp, string[]][] = [
  [/^(NULL|size_t)$/, ['stddef.h', 'stdio.h', 'stdlib.h', 'string.h', 'time.h']],
  [/^(bool|true|false)$/, ['stdbool.h']],
  [/^u?int(\d+|ptr|max)_t$/, ['stdint.h', 'inttypes.h']],
  [/^(FILE|EOF|stdin)$/, ['stdio.h']],
  [/^(U?(INT|LONG|CHAR))_(MIN|MAX)$/, ['limits.h']],
];

function hasVariableLength(reading: Reading): boolean {
  return reading.tokens.some(
    ({ text }, index) => text === '[' && reading.targets.slice(index, reading.after(index)).some(Boolean),
  );
}

function hasLabelAfter(view: View, statement: Statement, offset: number): boolean {
  const isLabel = statement.kind === 'label' || statement.kind === 'case';
  if (isLabel && view.reading.tokens[statement.from]!.start >= offset) return true;
  return statement.children.some((child) => hasLabelAfter(view, child, offset));
}
