// The statements that are certain to compile and to do nothing. Whatever is not listed here is refused.
import { childOf, childrenOf, findAll, partsOf, type SyntaxNode } from '../../syntax/node';
import { type Constant, isInteger, isNumber } from '../constants';
import { firstHarm, HARM, textHarm } from '../harm';
import type { Parse } from '../language';
import { CLOSING, headersOf, OPENING } from './admission';
import { conditionOf, evaluate, literalOf } from './evaluate';
import type { FileFacts } from './preprocessor/file-facts';
import { HEADERS_TO_BRING, isStandardType } from './standard-names';
import { type Token, tokenize } from './tokens';

/** What names mean where the statement goes. */
export interface Site {
  facts: FileFacts;
  /** The number of the file's directives that come before it. */
  position: number;
  isLocal: (name: string) => boolean;
}

const INTEGER_TYPE = /^(?:(?:un)?signed|(?:(?:un)?signed )?(?:char|int|(?:short|long|long long)(?: int)?)|_Bool)$/;
/** The check of tokens has seen that a header which declares the type is included. */
const HEADER_TYPE = /^(?:bool|size_t|u?int(?:8|16|32|64|ptr|max)_t)$/;
const REAL_TYPE = /^(?:float|double|long double)$/;
/** An array with more elements could overflow a small stack. */
const LONGEST_ARRAY = 64;

/** Why an admitted statement may not be harmless. */
export function harmRefusal(statement: string, site: Site, parse: Parse): string | undefined {
  const reason = textHarm(statement) ?? firstHarm(tokenize(statement), (token) => tokenHarm(token, site));
  if (reason) return reason;
  if (/\?\?|\\\s*[\r\n]/.test(statement)) return 'It has a trigraph or a line splice, which could hide code.';
  using parsed = parse(OPENING + statement + CLOSING);
  const body = parsed.copy(parsed.root.firstNamedChild!.childForFieldName('body')!);
  return new Check(parsed.text).statement(body, true);
}

/** The grammar reads the statement as it is written, which holds only if the preprocessor leaves it so. */
function tokenHarm({ kind, text }: Token, { facts, position, isLocal }: Site): string | undefined {
  if (kind === 'literal') return literalOf(text) ? undefined : HARM.notConstant;
  // The grammar can take these for two signs.
  if (text === '++' || text === '--') return HARM.statement;
  if (kind !== 'word') return undefined;
  if (facts.definitions.has(text)) return `${text} is a macro here, which could hide an effect.`;
  if (isLibraryName(text) && isLocal(text)) return `${text} is a local name here.`;
  const headers = headersOf(text);
  const isIncluded = (header: string): boolean =>
    (facts.included.get(header) ?? []).some((arrival) => facts.hasArrived(arrival, position));
  return headers && !headers.some(isIncluded) ? `${text} needs a header that may not be included here.` : undefined;
}

function isLibraryName(name: string): boolean {
  return isStandardType(name) || HEADERS_TO_BRING.some(({ serves }) => serves.has(name));
}

class Check {
  private readonly declared = new Set<string>();

  constructor(private readonly text: string) {}

  /** A statement that never `runs` only has to compile. */
  statement(node: SyntaxNode, runs: boolean): string | undefined {
    switch (node.type) {
      case 'compound_statement':
        return firstHarm(partsOf(node), (inner) => this.statement(inner, runs));
      case 'declaration':
        return node.parent!.type === 'compound_statement' ? this.declaration(node) : HARM.statement;
      case 'expression_statement':
        return firstHarm(partsOf(node), (expression) => this.effect(expression, runs));
      case 'if_statement':
      case 'while_statement':
      case 'do_statement':
        return this.conditional(node, runs);
      default:
        return HARM.statement;
    }
  }

  private conditional(node: SyntaxNode, runs: boolean): string | undefined {
    const condition = childOf(node, 'condition')!;
    const truth = conditionOf(evaluate(this.text, condition));
    if (truth === undefined) return this.expression(condition) ?? HARM.notConstant;
    if (node.type !== 'if_statement') {
      return truth ? HARM.statement : this.statement(childOf(node, 'body')!, runs && node.type === 'do_statement');
    }
    const otherwise = childOf(node, 'alternative');
    const reason = this.statement(childOf(node, 'consequence')!, runs && truth);
    return reason ?? (otherwise && this.statement(partsOf(otherwise)[0]!, runs && !truth));
  }

  /** An expression that stands as a statement. */
  private effect(node: SyntaxNode, runs: boolean): string | undefined {
    if (node.type === 'cast_expression' && this.textOf(childOf(node, 'type')!) === 'void') {
      return this.expression(childOf(node, 'value')!);
    }
    if (node.type !== 'call_expression') return this.expression(node);
    const name = this.textOf(childOf(node, 'function')!);
    const values = partsOf(childOf(node, 'arguments')!);
    if (name === 'assert' && values.length === 1) {
      const holds = !runs || conditionOf(evaluate(this.text, values[0]!));
      return this.expression(values[0]!) ?? (holds ? undefined : HARM.assertion);
    }
    if (runs) return HARM.calls(name);
    return this.isPrint(name, values) ? undefined : HARM.mayNotCompile(name);
  }

  /** `admit` brings <stdio.h> for each of these. */
  private isPrint(name: string, values: SyntaxNode[]): boolean {
    if (name === 'fprintf') {
      const [stream, ...rest] = values;
      return stream !== undefined && /^std(?:out|err)$/.test(this.textOf(stream)) && this.isPrint('printf', rest);
    }
    const kinds = values.map((value) => evaluate(this.text, value)?.kind);
    if (name === 'printf') return kinds[0] === 'string' && !kinds.includes(undefined);
    if (name === 'puts') return kinds.length === 1 && kinds[0] === 'string';
    return name === 'putchar' && kinds.length === 1 && kinds[0] === 'int';
  }

  private declaration(node: SyntaxNode): string | undefined {
    const declarators = childrenOf(node, 'declarator');
    const words = tokenize(this.text, { start: node.start, end: declarators[0]!.start }).map(({ text }) => text);
    if (words.some((word) => /^(?:static|extern|volatile|register|auto)$/.test(word))) return HARM.declaration;
    const type = words.filter((word) => word !== 'const').join(' ');
    const isKnown = type === 'void' || [INTEGER_TYPE, HEADER_TYPE, REAL_TYPE].some((types) => types.test(type));
    if (!isKnown) return HARM.unknownType(type);
    const reason = firstHarm(declarators, (declarator) => this.declarator(declarator, type));
    // An attribute or an `asm` label after a declarator could run code, or take a register.
    const isPlain = partsOf(node).every(({ start, field }) => field === 'declarator' || start < declarators[0]!.start);
    return reason ?? (isPlain ? undefined : HARM.declaration);
  }

  private declarator(node: SyntaxNode, type: string): string | undefined {
    const value = node.type === 'init_declarator' ? childOf(node, 'value') : undefined;
    const shape = tokenize(this.text, value ? childOf(node, 'declarator') : node).map(({ text }) => text);
    const [, stars, name, length] = /^((?:\* )*)([\p{XID_Continue}]+)(?: \[ (\d+) \])?$/u.exec(shape.join(' ')) ?? [];
    if (!name || (type === 'void' && !stars)) return HARM.declaration;
    if (length && (value || length.startsWith('0') || Number(length) > LONGEST_ARRAY)) return HARM.declaration;
    if (this.declared.has(name) || isLibraryName(name)) return `It declares ${name}, which has another meaning.`;
    this.declared.add(name);
    if (!value) return undefined;
    const constant = evaluate(this.text, value);
    if (!constant) return this.expression(value);
    const isNullPointer = stars !== '' && /^(?:0|NULL)$/.test(this.textOf(value));
    return isNullPointer || fits(constant, `${type} ${stars}`.trim()) ? undefined : HARM.wrongValue;
  }

  /** Why an expression is not a plain constant, if it isn't. */
  private expression(node: SyntaxNode): string | undefined {
    if (evaluate(this.text, node)) return undefined;
    const [call] = findAll(node, ({ type }) => type === 'call_expression');
    if (call) return HARM.calls(this.textOf(childOf(call, 'function')!));
    const [name] = findAll(node, ({ type }) => type === 'identifier');
    return name ? HARM.reads(this.textOf(name)) : HARM.notConstant;
  }

  private textOf({ start, end }: SyntaxNode): string {
    return this.text.slice(start, end);
  }
}

/** A real number that an integer type can't hold is undefined behaviour (C11 6.3.1.4), so none is given to one. */
function fits(constant: Constant, type: string): boolean {
  if (type.endsWith('*')) return type === 'char *' && constant.kind === 'string';
  return REAL_TYPE.test(type) ? isNumber(constant) : isInteger(constant);
}
