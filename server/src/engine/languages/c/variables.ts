import type { Variable } from '../language';
import type { FunctionReadings, View } from './function-readings';
import { encloses, readDirective } from './preprocessor/directives';
import type { Declaration } from './reader/reading';
import { type Token, tokenize } from './tokens';

/** Declarations and mentions that have to keep one name: a variable, across all configurations. */
export interface Binding {
  declarations: Declaration[];
  tokens: Set<Token>;
  refusal?: string;
}

/** A function's locals and parameters, in order of declaration. `whole` is whether its braces match. */
export function findVariables(fn: FunctionReadings, whole: boolean): Map<Variable, Binding> {
  const bindings = new Bindings(fn);
  for (const view of fn.views) bindings.add(view);
  // An argument that every definition of its macro drops is no use of anything, but it should keep up with the name.
  const names = new Set(fn.views.flatMap(({ reading }) => reading.declarations.map(({ token }) => token.text)));
  const dropped = new Set(
    fn.tokens.filter((token) => token.kind === 'word' && names.has(token.text) && !bindings.seen.has(token)),
  );
  for (const view of fn.unexpanded([...dropped])) bindings.addDropped(view, dropped);
  if (fn.views.length === 0) for (const view of fn.unexpanded(fn.tokens)) bindings.add(view);
  bindings.joinBranches();

  const variables: [Variable, Binding][] = [];
  for (const binding of new Set(bindings.ofDeclaration.values())) {
    const written = binding.declarations.filter(
      ({ token, kind }) => !token.origin && (kind === 'local' || kind === 'parameter'),
    );
    const first = written.sort((a, b) => a.token.start - b.token.start)[0];
    if (!first) continue;
    const { text: name, start, end } = first.token;
    const occurrences = [...binding.tokens].map(({ start, end }) => ({ start, end })).sort((a, b) => a.start - b.start);
    const variable: Variable = { name, kind: first.kind as Variable['kind'], declaration: { start, end }, occurrences };
    const refusal = binding.refusal ?? bindings.risk(binding, first, whole);
    if (refusal) variable.refusal = refusal;
    variables.push([variable, binding]);
  }
  return new Map(variables.sort(([a], [b]) => a.declaration.start - b.declaration.start));
}

class Bindings {
  readonly ofDeclaration = new Map<Declaration, Binding>();
  readonly seen = new Set<Token>();
  private readonly ofToken = new Map<Token, Binding>();
  /** Tokens that, in some configuration, must stay as they are, and why. */
  private readonly fixed = new Map<Token, string>();
  /** Names from outside the function, by their spelling. */
  private readonly free = new Map<string, Set<Token>>();
  private readonly declared = new Map<string, Declaration[]>();
  private readonly unseenMacros: Token[] = [];
  private readonly includes: { token: Token; words: Set<string> | undefined }[];

  constructor(private readonly fn: FunctionReadings) {
    this.includes = fn.directives.flatMap((token) => {
      const { kind, subject } = readDirective(token.text);
      if (kind !== 'include') return [];
      const text = fn.facts.headerText(subject);
      const known = text !== undefined && !/^\s*#\s*include/m.test(text);
      return [{ token, words: known ? this.wordsOf(text) : undefined }];
    });
  }

  add({ reading, spelled }: View): void {
    for (const [token, macro] of spelled) {
      this.seen.add(token);
      this.fixed.set(token, `The macro ${macro} uses the spelling of this name, with # or ## (C11 6.10.3).`);
    }
    for (const [token, reason] of reading.doubts) this.fixed.set(token, reason);
    for (const token of reading.unseenMacros) this.unseenMacros.push(token);
    for (const declaration of reading.declarations) {
      this.ofDeclaration.set(declaration, {
        declarations: [declaration],
        tokens: new Set(),
        refusal: declaration.refusal,
      });
      const { text } = declaration.token;
      if (!this.declared.has(text)) this.declared.set(text, []);
      this.declared.get(text)!.push(declaration);
    }
    for (const [index, token] of reading.tokens.entries()) {
      if (token.kind !== 'word') continue;
      const target = reading.targets[index];
      if (!token.origin) this.seen.add(token);
      if (target === 'free') this.free.set(token.text, (this.free.get(token.text) ?? new Set<Token>()).add(token));
      else if (target) this.attach(token, target);
      else if (!token.origin) this.fixed.set(token, 'A macro also uses this name for a member, a tag or a label.');
    }
  }

  /** A dropped token joins the variable that it would name, were the macro a function. */
  addDropped({ reading }: View, dropped: Set<Token>): void {
    for (const [index, token] of reading.tokens.entries()) {
      const target = reading.targets[index];
      if (!dropped.has(token) || !target) continue;
      // The innermost, counting those that macros declare.
      const declaration = this.declared
        .get(token.text)!
        .filter((one) => reaches(one, token))
        .sort((a, b) => a.token.start - b.token.start)
        .at(-1);
      if (declaration && (target === 'free' || target.token.start <= declaration.token.start))
        this.attach(token, declaration);
    }
  }

  /** A declaration under an `#if` may meet mentions that no configuration happened to show together with it. */
  joinBranches(): void {
    if (this.fn.directives.length === 0) return;
    for (const [name, all] of this.declared) {
      for (const declaration of new Map(
        all.map((one) => [one.token.origin ? one.token.start : one.token, one]),
      ).values()) {
        const { branch } = this.fn.runAt(declaration.token.start);
        if (!branch) continue;
        const own = (): Binding => this.ofDeclaration.get(declaration)!;
        for (const other of all) {
          const binding = this.ofDeclaration.get(other)!;
          if (binding === own() || other.scope.start > declaration.scope.start) continue;
          if ([...binding.tokens].some((token) => reaches(declaration, token))) this.merge(own(), binding);
        }
        for (const token of this.free.get(name) ?? []) if (reaches(declaration, token)) this.attach(token, declaration);
      }
    }
  }

  /** Why renaming may be unsafe, though every mention is in the source. */
  risk(binding: Binding, declaration: Declaration, whole: boolean): string | undefined {
    const { fn } = this;
    const name = declaration.token.text;
    if (fn.views.length === 0) return 'The function has too many macros and #if branches to check them all.';
    if (binding.declarations.some(({ kind }) => kind === 'type' || kind === 'other')) {
      return 'A macro or an #if branch declares something other than a variable with this name.';
    }
    for (const token of binding.tokens) {
      if (this.fixed.has(token)) return this.fixed.get(token);
      if (!this.free.get(name)?.has(token)) continue;
      // Under conditions of its own, the mention is taken to be compiled only along with the declaration.
      const branch = fn.runAt(token.start).branch;
      if (
        fn.facts.kindOf(name) ||
        binding.declarations.some((one) => encloses(branch, fn.runAt(one.token.start).branch))
      ) {
        return 'In some configurations, this name refers to something outside the function.';
      }
    }
    const inScope = (token: Token): boolean => binding.declarations.some((one) => reaches(one, token));
    if (this.includes.some(({ token, words }) => inScope(token) && (words?.has(name) ?? true))) {
      return 'A file that is included within the function may mention this name.';
    }
    if (!whole && this.free.has(name)) {
      return "The function's braces don't match, so this name's scope is not clear.";
    }
    const macro = binding.tokens.size === 1 && declaration.kind === 'local' && this.unseenMacros.find(inScope);
    return macro
      ? `Nothing uses this variable, unless ${macro.text} does, and its definition was not found.`
      : undefined;
  }

  private attach(token: Token, declaration: Declaration): void {
    let binding = this.ofDeclaration.get(declaration)!;
    if (token.origin) {
      binding.refusal ??= `The macro ${token.origin.macro} has this name in its body, or builds it.`;
      return;
    }
    const other = this.ofToken.get(token);
    if (other) binding = this.merge(other, binding);
    binding.tokens.add(token);
    this.ofToken.set(token, binding);
  }

  private merge(kept: Binding, other: Binding): Binding {
    if (kept === other) return kept;
    for (const declaration of other.declarations) this.ofDeclaration.set(declaration, kept);
    for (const token of other.tokens) this.ofToken.set(token, kept);
    for (const token of other.tokens) kept.tokens.add(token);
    kept.declarations.push(...other.declarations);
    kept.refusal ??= other.refusal;
    return kept;
  }

  /** The words of an included text, and of every macro that they lead to. */
  private wordsOf(text: string): Set<string> {
    const words = new Set(text.match(/[\p{ID_Continue}$]+/gu));
    for (const word of words) {
      for (const { directive } of this.fn.facts.definitions.get(word) ?? []) {
        for (const token of tokenize(directive.text)) words.add(token.text);
      }
    }
    return words;
  }
}

/** Whether a token lies in a declaration's scope. */
export function reaches({ token: declared, scope }: Declaration, token: { start: number; end: number }): boolean {
  return declared.start < token.end && token.start < scope.end;
}
