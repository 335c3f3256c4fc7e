// Constant expressions, as far as Java, C and Python agree on them. Undefined means "not certain", never "wrong".

/** `long` is any integer that isn't a plain `int`: a large one, or one with a suffix. */
export type ConstantKind = 'int' | 'long' | 'float' | 'double' | 'boolean' | 'string' | 'null';

export interface Constant {
  kind: ConstantKind;
  /** Of a number or a boolean (1 or 0). Absent where rounding or a type's width could decide it. */
  value?: number;
}

/** Integers up to this size neither overflow nor become unsigned in any of the languages. */
const LARGEST_INT = 2 ** 31 - 1;
const LARGEST_LONG = 2n ** 63n - 1n;
const LARGEST_SHIFT = 30;
/** An operation on two numbers has the later of their kinds. */
const NUMBERS: readonly ConstantKind[] = ['int', 'long', 'float', 'double'];

/** A leading zero is left out, since it means octal in Java and C, and is an error in Python. */
const INTEGER = /^(?:0|[1-9]\d{0,18}|0[xX][\da-fA-F]{1,16})$/;
/** With so few digits, a number is in a float's range, and two different ones are different doubles. */
const REAL = /^(?=.*[.eE])(?:\d{1,7}(?:\.\d{0,8})?|\.\d{1,8})(?:[eE][-+]?[12]?\d)?$/;
/** One line, with only the escapes that all three languages have. */
const CHARACTER = String.raw`\\[btnfr"'\\]|\\0(?!\d)`;
const DOUBLE_QUOTED = new RegExp(String.raw`^"(?:[^"\\\r\n]|${CHARACTER})*"$`);
const SINGLE_QUOTED = new RegExp(String.raw`^'(?:[^'\\\r\n]|${CHARACTER})*'$`);
const ESCAPES: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', 0: '\0' };

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};

/** Python rounds a negative quotient the other way, and C leaves shifts of negative numbers undefined. */
const INTEGER_OPERATIONS: Record<string, (a: number, b: number) => number | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (a >= 0 && b > 0 ? Math.floor(a / b) : undefined),
  '%': (a, b) => (a >= 0 && b > 0 ? a % b : undefined),
  '<<': (a, b) => (a >= 0 && b >= 0 && b <= LARGEST_SHIFT ? a * 2 ** b : undefined),
  '>>': (a, b) => (a >= 0 && b >= 0 && b <= LARGEST_SHIFT ? a >> b : undefined),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

export function booleanOf(truth: boolean): Constant {
  return { kind: 'boolean', value: Number(truth) };
}

export function isNumber({ kind }: Constant): boolean {
  return NUMBERS.includes(kind);
}

export function isInteger({ kind }: Constant): boolean {
  return kind === 'int' || kind === 'long';
}

/** Of a number or a boolean whose value is known. */
export function truthOf(constant: Constant | undefined): boolean | undefined {
  return constant?.value === undefined ? undefined : constant.value !== 0;
}

/** A literal without a sign or a suffix. */
export function numberOf(literal: string): Constant | undefined {
  if (REAL.test(literal)) return { kind: 'double', value: Number(literal) };
  if (!INTEGER.test(literal) || BigInt(literal) > LARGEST_LONG) return undefined;
  return Number(literal) <= LARGEST_INT ? { kind: 'int', value: Number(literal) } : { kind: 'long' };
}

/** A literal of Java or C, which may end in `L`, or if it is real in `f`. */
export function suffixedNumberOf(literal: string): Constant | undefined {
  const plain = numberOf(literal);
  if (plain) return plain;
  const stem = numberOf(literal.slice(0, -1));
  if (stem?.kind === 'double') return /f$/i.test(literal) ? { kind: 'float' } : undefined;
  return stem && /l$/i.test(literal) ? { ...stem, kind: 'long' } : undefined;
}

export function isPlainlyQuoted(literal: string): boolean {
  return DOUBLE_QUOTED.test(literal) || SINGLE_QUOTED.test(literal);
}

/** One ASCII character in single quotes, which Java and C take as its code. */
export function characterOf(literal: string): Constant | undefined {
  if (!SINGLE_QUOTED.test(literal) || !/^'\\?[ -~]'$/.test(literal)) return undefined;
  const last = literal.at(-2)!;
  const character = literal[1] === '\\' ? (ESCAPES[last] ?? last) : last;
  return { kind: 'int', value: character.charCodeAt(0) };
}

export function unary(operator: string, operand: Constant): Constant | undefined {
  const { kind, value } = operand;
  if (kind === 'boolean') return operator === '!' ? booleanOf(value === 0) : undefined;
  if (!isNumber(operand)) return undefined;
  if (operator === '+') return operand;
  if (operator === '-') return value === undefined ? operand : { kind, value: -value };
  return operator === '~' && isInteger(operand) && value !== undefined ? integerOf(kind, ~value) : undefined;
}

/** Operators are spelled as in Java and C. Both operands are of one sort: two numbers, or two booleans. */
export function binary(operator: string, left: Constant, right: Constant): Constant | undefined {
  const [a, b] = [left.value, right.value];
  if (left.kind === 'boolean' && right.kind === 'boolean') {
    if (operator === '&&') return booleanOf(a === 1 && b === 1);
    if (operator === '||') return booleanOf(a === 1 || b === 1);
    return operator === '==' || operator === '!=' ? booleanOf(COMPARISONS[operator]!(a!, b!)) : undefined;
  }
  if (!isNumber(left) || !isNumber(right)) return undefined;
  const kind = NUMBERS[Math.max(NUMBERS.indexOf(left.kind), NUMBERS.indexOf(right.kind))]!;
  const compare = COMPARISONS[operator];
  if (!compare && (kind === 'float' || kind === 'double')) {
    const isDefined = operator === '/' ? truthOf(right) : ['+', '-', '*'].includes(operator);
    return isDefined ? { kind } : undefined;
  }
  if (a === undefined || b === undefined) return undefined;
  if (compare) return booleanOf(compare(a, b));
  // A shift has the kind of its left operand alone.
  return integerOf(operator === '<<' || operator === '>>' ? left.kind : kind, INTEGER_OPERATIONS[operator]?.(a, b));
}

function integerOf(kind: ConstantKind, value: number | undefined): Constant | undefined {
  return value !== undefined && Math.abs(value) <= LARGEST_INT ? { kind, value } : undefined;
}
