import type { FunctionReadings } from './function-readings';
import { C23_KEYWORDS, KEYWORDS } from './keywords';
import type { Declaration } from './reader/reading';
import { isStandardMacro } from './standard-names';
import type { Token } from './tokens';
import { reaches } from './variables';

/** Decides which names a function's variables can take. */
export class NewNames {
  private readonly declared = new Map<string, Declaration[]>();
  private readonly free = new Map<string, Token[]>();

  constructor(private readonly fn: FunctionReadings) {
    const seen = new Set<Token>();
    for (const { reading } of fn.views) {
      for (const declaration of reading.declarations) listIn(this.declared, declaration.token.text).push(declaration);
      for (const [index, token] of reading.tokens.entries()) {
        if (reading.targets[index] === 'free') listIn(this.free, token.text).push(token);
      }
      if (fn.facts.definitions.size > 0) for (const token of reading.tokens) seen.add(token);
    }
    // An argument that a macro drops may count in a build whose definition of it we haven't seen.
    for (const token of seen.size > 0 ? fn.tokens : []) {
      if (token.kind === 'word' && !seen.has(token)) listIn(this.free, token.text).push(token);
    }
  }

  /** Why something that is declared at these places, with these scopes, can't have this name. */
  refusal(name: string, declarations: readonly Declaration[]): string | undefined {
    if (!/^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name) || name !== name.normalize()) {
      return `${name} is not a C identifier (C11 6.4.2).`;
    }
    if (KEYWORDS.has(name) || C23_KEYWORDS.has(name)) return `${name} is a keyword of C, C23 or GNU C.`;
    if (/^_[_A-Z]/.test(name)) return `${name} is reserved for the compiler and its library (C11 7.1.3).`;
    if (this.fn.facts.definitions.has(name)) return `${name} is a macro of this file or its headers.`;
    if (isStandardMacro(name)) return `${name} is a macro of the standard headers, or of some compilers.`;
    if (/^[A-Z][A-Z\d_]+$/.test(name)) return `${name} is in capitals, so it may be a macro of a system header.`;

    for (const own of declarations) {
      if (this.declared.get(name)?.some((other) => reaches(own, other.token) || reaches(other, own.token))) {
        return `${name} is already declared in the same scope, or in one that overlaps it (C11 6.2.1).`;
      }
      const captured = this.free.get(name)?.find((token) => reaches(own, token));
      if (captured) {
        const user = captured.origin ? `the macro ${captured.origin.macro}` : 'the function';
        return `It would hide the ${name} that ${user} uses (C11 6.2.1).`;
      }
    }
    return undefined;
  }

  /** Whether one of the function's own declarations gives a name its meaning at an offset. */
  isLocalAt(name: string, offset: number): boolean {
    return this.declared.get(name)?.some(({ token, scope }) => token.start < offset && offset < scope.end) ?? false;
  }

  /** Whether the function uses this name for something outside itself. */
  usesOuter(name: string): boolean {
    return this.free.has(name);
  }
}

function listIn<T>(map: Map<string, T[]>, key: string): T[] {
  if (!map.has(key)) map.set(key, []);
  return map.get(key)!;
}
