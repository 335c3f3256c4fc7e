const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

/** The functions and types of `builtins`. Its exceptions and warnings are told by their endings. */
const BUILTINS = new Set(
  `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr
  dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id input int
  isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print property range
  repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip Ellipsis NotImplemented
  StopIteration KeyboardInterrupt __debug__ __name__`.split(/\s+/),
);

export function isBuiltinName(name: string): boolean {
  return BUILTINS.has(name) || /^(?:[A-Z]\w*)?(?:Error|Exception|Warning)$/.test(name);
}

export function isDunder(name: string): boolean {
  return name.startsWith('__') && name.endsWith('__');
}

export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

/** Python compares identifiers in NFKC form (Language Reference, "Identifiers and keywords"). */
export function normalised(name: string): string {
  return isAscii(name) ? name : name.normalize('NFKC');
}

/** The name as the compiler stores it: inside `class Box`, `__size` is `_Box__size` ("Private name mangling"). */
export function storedName(name: string, className: string | undefined): string {
  const plain = normalised(name);
  if (!plain.startsWith('__') || plain.endsWith('__')) return plain;
  const prefix = normalised(className ?? '').replace(/^_+/, '');
  return prefix ? `_${prefix}${plain}` : plain;
}

/** Everything in a text that could be an identifier. */
export function wordsOf(text: string): string[] {
  return text.match(/[_\p{XID_Start}]\p{XID_Continue}*/gu)?.map(normalised) ?? [];
}

/** Why no variable can have this name, if none can. */
export function spellingRefusal(name: string): string | undefined {
  // Unicode 15.1 let four joining marks into identifiers, which Python before 3.13 rejects.
  if (!/^[_\p{XID_Start}]\p{XID_Continue}*$/u.test(name) || /\u200c|\u200d|\u30fb|\uff65/.test(name)) {
    return `"${name}" is not a Python identifier.`;
  }
  if (KEYWORDS.has(normalised(name))) return `${name} is a keyword.`;
  if (isDunder(normalised(name))) return `Python reserves names like ${name}, with two underscores at each end.`;
  return undefined;
}
