import { type Origin, type Token, tokenize } from '../tokens';
import type { Configuration } from './configurations';
import type { Macro } from './directives';
import { choose, type MacroChoices } from './macro-choices';

export interface Expansion {
  tokens: Token[];
  /** For a token that is the first to come of a piece of the source, where that piece starts. Otherwise a hole. */
  sources: (number | undefined)[];
  /** Tokens of the source whose spelling a macro used, with `#` or `##`, and that macro's name. */
  spelled: Map<Token, string>;
}

/** Thrown when macros multiply a function's size beyond reason. */
export class TooLarge extends Error {}

const DEEPEST_ARGUMENT = 200;

/** Replaces macros (C11 6.10.3). Arguments keep their identity, so each name can be followed back to the source. */
export function expand(configuration: Configuration, budget: { tokens: number }): Expansion {
  const expander = new Expander(budget);
  const expansion: Expansion = { tokens: [], sources: [], spelled: expander.spelled };
  const pending = configuration.flatMap(({ run }) => run.tokens).reverse();
  let part = 0;
  for (let unread = pending.length; pending.length > 0;) {
    if (pending.length <= unread) {
      const { start } = pending.at(-1)!;
      while (configuration[part]!.run.tokens.at(-1)!.start < start) part++;
      expander.macros = configuration[part]!.run.macros;
      expander.choice = configuration[part]!.choice;
      expansion.sources[expansion.tokens.length] ??= start;
    }
    const token = pending.pop()!;
    const replacement = expander.replace(token, pending, 0);
    unread = Math.min(unread, pending.length);
    if (!replacement) expansion.tokens.push(token);
    else for (const made of replacement.reverse()) pending.push(made);
  }
  return expansion;
}

class Expander {
  readonly spelled = new Map<Token, string>();
  macros!: MacroChoices;
  choice = 0;

  constructor(private readonly budget: { tokens: number }) {}

  /** What a macro's use stands for, taking its arguments off `pending`. Undefined if the token is no such use. */
  replace(token: Token, pending: Token[], depth: number): Token[] | undefined {
    if (token.kind !== 'word') return undefined;
    const meanings = this.macros.meaningsOf(token.text);
    if (meanings.length === 0) return undefined;
    for (let outer = token.origin; outer; outer = outer.outer) {
      this.spend(1);
      if (outer.macro === token.text) return undefined;
    }
    const [{ macro }, choice] = choose(meanings, token.origin?.choice ?? this.choice);
    const origin: Origin = { macro: macro.name, choice, outer: token.origin };
    if (!macro.parameters) return this.substitute(macro, [], { ...token, origin }, depth);
    const call = pending.at(-1)?.text === '(' ? this.takeArguments(macro, pending) : undefined;
    return call && this.substitute(macro, call.values, { ...token, end: Math.max(token.end, call.end), origin }, depth);
  }

  private spend(tokens: number): void {
    if ((this.budget.tokens -= tokens) < 0) throw new TooLarge();
  }

  private takeArguments(macro: Macro, pending: Token[]): { values: Token[][]; end: number } | undefined {
    const values: Token[][] = [[]];
    for (let index = pending.length - 2, depth = 0; index >= 0; index--) {
      const token = pending[index]!;
      this.spend(1);
      if (token.text === '(') depth++;
      if (token.text === ')' && depth-- === 0) {
        pending.length = index;
        return { values, end: token.end };
      }
      const takesRest = macro.variadic && values.length >= macro.parameters!.length;
      if (token.text === ',' && depth === 0 && !takesRest) values.push([]);
      else values.at(-1)!.push(token);
    }
    return undefined;
  }

  private expandArgument(tokens: Token[], depth: number): Token[] {
    if (depth > DEEPEST_ARGUMENT) throw new TooLarge();
    const result: Token[] = [];
    for (const pending = tokens.toReversed(); pending.length > 0;) {
      const token = pending.pop()!;
      const replacement = this.replace(token, pending, depth);
      if (!replacement) result.push(token);
      else for (const made of replacement.reverse()) pending.push(made);
    }
    return result;
  }

  /** `use` gives the span and the origin of the tokens that the macro makes. */
  private substitute(
    { name, parameters, variadic, body }: Macro,
    values: Token[][],
    use: Token,
    depth: number,
  ): Token[] {
    const { start, end, origin } = use;
    const make = (kind: Token['kind'], text: string): Token => ({ kind, text, start, end, origin });
    const spell = (tokens: Token[]): void => {
      for (const token of tokens) if (!token.origin) this.spelled.set(token, name);
    };
    const placeOf = (token: Token | undefined): number => (token && parameters ? parameters.indexOf(token.text) : -1);
    const expanded: Token[][] = [];
    const result: Token[] = [];
    let leftIsEmpty = true;
    let optionalEnd = -1;

    for (let index = 0; index < body.length; index++) {
      const token = body[index]!;
      if (token.text === '##' || index === optionalEnd) continue;
      if (token.text === '__VA_OPT__' && variadic) {
        optionalEnd = closingParenthesis(body, ++index);
        if (!values[parameters!.length - 1]?.length) index = optionalEnd;
        continue;
      }
      const pasted = body[index - 1]?.text === '##';
      const place = placeOf(token);
      let piece: Token[];
      if (token.text === '#' && placeOf(body[index + 1]) >= 0) {
        spell(values[placeOf(body[++index])] ?? []);
        piece = [make('literal', '""')];
      } else if (place < 0) piece = [make(token.kind, token.text)];
      else if (pasted || body[index + 1]?.text === '##') piece = values[place] ?? [];
      else piece = expanded[place] ??= this.expandArgument(values[place] ?? [], depth + 1);

      this.spend(piece.length + 1);
      // GNU C's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no arguments.
      if (pasted && body[index - 2]?.text === ',') {
        if (piece.length === 0) result.pop();
      } else if (pasted && !leftIsEmpty && piece.length > 0) {
        const halves = [result.pop()!, piece[0]!];
        const text = halves[0]!.text + halves[1]!.text;
        this.spend(text.length);
        spell(halves);
        piece = [make(tokenize(text)[0]?.kind ?? 'punctuator', text), ...piece.slice(1)];
      }
      leftIsEmpty = piece.length === 0 && (leftIsEmpty || !pasted);
      for (const made of piece) result.push(made);
    }
    return result;
  }
}

function closingParenthesis(tokens: Token[], open: number): number {
  let index = open;
  for (let depth = 0; index < tokens.length; index++) {
    if (tokens[index]!.text === '(') depth++;
    if (tokens[index]!.text === ')' && --depth === 0) break;
  }
  return index;
}
