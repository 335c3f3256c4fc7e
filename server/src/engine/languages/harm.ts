// What the languages' checks for harmless statements have in common: their reasons, and a check of the raw text.

/** A trigger is a line or two. This keeps one far from the compilers' limits on strings and nesting. */
const LONGEST_STATEMENT = 1000;
/** The grammars skip some spaces and control characters that compilers reject. */
const ODD_CHARACTER = /(?![ \t\r\n])[\s\p{C}]/u;

export const HARM = {
  calls: (name: string): string => `It calls ${name}, which could change what the program does.`,
  mayNotCompile: (name: string): string => `Its call of ${name} may not compile here.`,
  unknownType: (name: string): string => `${name} is not a built-in type here, so it may not compile.`,
  reads: (name: string): string => `It depends on ${name}, which is not a constant.`,
  notConstant: 'It has an expression that may not compile, or may fail when it runs.',
  wrongValue: 'Its value may not fit the type that it declares.',
  assertion: 'Its assertion is not certain to hold.',
  declaration: 'Only a plain declaration of a variable is certain to compile and do nothing.',
  statement: 'This kind of statement is not certain to compile and do nothing.',
};

export function textHarm(statement: string): string | undefined {
  if (statement.length > LONGEST_STATEMENT) return 'It is too long to check.';
  return ODD_CHARACTER.test(statement) ? 'It has an invisible character that may not compile.' : undefined;
}

/** The first reason that any of the items gives. */
export function firstHarm<Item>(
  items: readonly Item[],
  harmOf: (item: Item) => string | undefined,
): string | undefined {
  for (const item of items) {
    const reason = harmOf(item);
    if (reason) return reason;
  }
  return undefined;
}
