/** Sizes past which input is refused at once. Each is well above what people and code generators write. */
export const LIMITS = {
  /** The SQLite amalgamation is about 9 million characters. */
  fileCharacters: 32 * 1024 * 1024,
  /** A Java method is limited to 64 KB of bytecode; the largest function of SQLite has about 300,000 characters. */
  functionCharacters: 1024 * 1024,
  /** Levels of the syntax tree within one function. Each `else if` and each `+` of a chain is a level. */
  nesting: 1500,
} as const;
