export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

export const TAG_KEYWORDS = wordSet('struct union enum');

export const TYPE_KEYWORDS = wordSet(`void char short int long float double signed unsigned _Bool _Complex __complex__
  __signed__ __signed __int128 __int64 __auto_type _Float16 _Float32 _Float64 _Float128 __float128 _Decimal32 _Decimal64`);

/** These take an operand in parentheses, and name a type. */
export const TYPE_OPERATORS = wordSet('typeof __typeof__ __typeof typeof_unqual __typeof_unqual__ _BitInt _Atomic');

export const QUALIFIERS = wordSet(`typedef extern static auto register inline const volatile restrict _Atomic _Noreturn
  _Thread_local __thread __inline __inline__ __const __const__ __volatile __volatile__ __restrict __restrict__`);

export const ASM_KEYWORDS = wordSet('asm __asm __asm__');

/** These take an operand in parentheses, and may stand anywhere in a declaration. */
export const ATTRIBUTE_KEYWORDS = wordSet('__attribute__ __attribute __declspec _Alignas alignas');

export const JUMP_KEYWORDS = wordSet('return goto break continue');

export const STATEMENT_KEYWORDS = new Set([...JUMP_KEYWORDS, ...wordSet('if else for while do switch case')]);

/** Words that are never a variable's name. The newer keywords, such as `bool`, are names in older code. */
export const KEYWORDS = new Set([
  ...TAG_KEYWORDS,
  ...TYPE_KEYWORDS,
  ...TYPE_OPERATORS,
  ...QUALIFIERS,
  ...ASM_KEYWORDS,
  ...ATTRIBUTE_KEYWORDS,
  ...STATEMENT_KEYWORDS,
  ...wordSet('default sizeof _Alignof __alignof__ _Generic _Static_assert __extension__ __label__ __real__ __imag__'),
]);

export const C23_KEYWORDS = wordSet('alignof bool constexpr false nullptr static_assert thread_local true');

export function startsDeclaration(word: string): boolean {
  return TYPE_KEYWORDS.has(word) || QUALIFIERS.has(word) || TAG_KEYWORDS.has(word) || TYPE_OPERATORS.has(word);
}
