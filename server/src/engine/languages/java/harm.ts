// The statements that are certain to compile and to do nothing. Whatever is not listed here is refused.
import { childOf, childrenOf, closest, findAll, isComment, partsOf, type SyntaxNode } from '../../syntax/node';
import { type Constant, type ConstantKind, truthOf } from '../constants';
import { firstHarm, HARM, textHarm } from '../harm';
import type { Candidate } from './admit';
import { evaluate } from './evaluate';
import { nameAt } from './identifiers';
import { childOfType, statementsOf } from './nodes';
import type { Place } from './points';
import type { Unit } from './unit';

/** What a variable of each type can be given (JLS 5.2). */
const ASSIGNABLE = new Map<string, ConstantKind[]>([
  ['boolean', ['boolean']],
  ['byte', ['int']],
  ['short', ['int']],
  ['char', ['int']],
  ['int', ['int']],
  ['long', ['int', 'long']],
  ['float', ['int', 'long', 'float']],
  ['double', ['int', 'long', 'float', 'double']],
  ['String', ['string', 'null']],
]);
/** An `int` constant goes into a narrower type only if it fits. */
const RANGES = new Map([
  ['byte', [-128, 127]],
  ['short', [-32768, 32767]],
  ['char', [0, 65535]],
]);
const PRINT = /^System\.(?:out|err)\.(print|println|printf)$/;

/** Why an admitted statement may not be harmless at its place in `unit`. */
export function harmRefusal(unit: Unit, place: Place, candidate: Candidate): string | undefined {
  const { text, root } = candidate.unit;
  const reason = textHarm(text);
  if (reason) return reason;
  if (text.includes('\\u')) return 'It has a unicode escape, which could hide code.';
  const comments = findAll(root, isComment).map(({ start, end }) => text.slice(start, end));
  if (comments.some((comment) => !/^\/\/|^\/\*[^]*\*\/$/.test(comment))) return 'It has a comment that never ends.';
  return new Check(text, (name) => isJavaLang(unit, place, name)).statement(candidate.statement, true);
}

/** Whether a name such as `String` is hidden by neither a class nor a type parameter. */
function isJavaLang({ text, bindings }: Unit, { block }: Place, name: string): boolean {
  const declaresIt = (node: SyntaxNode): boolean => {
    const parameters = childOfType(node, 'type_parameters');
    return (
      parameters !== undefined &&
      nameAt(text, parameters)
        .split(/[\s<>,]/)
        .includes(name)
    );
  };
  // The search for classes starts at a node's parent, and the block's own local classes count.
  return !closest(block, declaresIt) && !bindings.classes.hidesJavaLang(block.children.at(-1)!, name);
}

class Check {
  private readonly declared = new Set<string>();

  constructor(
    private readonly text: string,
    private readonly isJavaLang: (name: string) => boolean,
  ) {}

  /** A statement that never `runs` only has to compile. */
  statement(node: SyntaxNode, runs: boolean): string | undefined {
    switch (node.type) {
      case ';':
        return undefined;
      case 'block':
        return firstHarm(statementsOf(node), (inner) => this.statement(inner, runs));
      case 'local_variable_declaration':
        return this.declaration(node);
      case 'assert_statement':
        return this.assertion(partsOf(node), runs);
      case 'if_statement':
        return this.choice(node, runs);
      case 'expression_statement': {
        const expression = partsOf(node)[0]!;
        if (expression.type === 'method_invocation' && !runs) return this.deadCall(expression);
        return this.expression(expression) ?? HARM.statement;
      }
      default:
        return HARM.statement;
    }
  }

  private choice(node: SyntaxNode, runs: boolean): string | undefined {
    const condition = childOf(node, 'condition')!;
    const constant = evaluate(this.text, condition);
    if (constant?.kind !== 'boolean') return this.expression(condition) ?? 'Its condition is not a boolean.';
    const [truth, otherwise] = [truthOf(constant)!, childOf(node, 'alternative')];
    const reason = this.statement(childOf(node, 'consequence')!, runs && truth);
    return reason ?? (otherwise && this.statement(otherwise, runs && !truth));
  }

  private assertion(parts: SyntaxNode[], runs: boolean): string | undefined {
    const reason = firstHarm(parts, (part) => this.expression(part));
    if (reason) return reason;
    const constant = evaluate(this.text, parts[0]!)!;
    if (constant.kind !== 'boolean') return 'Its condition is not a boolean.';
    return runs && !truthOf(constant) ? HARM.assertion : undefined;
  }

  private declaration(node: SyntaxNode): string | undefined {
    const modifiers = childOfType(node, 'modifiers');
    if (modifiers && this.textOf(modifiers) !== 'final') return HARM.declaration;
    const written = this.textOf(childOf(node, 'type')!);
    const type = written.replace(/(?:\[\]){1,3}$/, '');
    if (!ASSIGNABLE.has(type) || (type === 'String' && !this.isJavaLang(type))) return HARM.unknownType(type);
    return firstHarm(childrenOf(node, 'declarator'), (declarator) => {
      if (childOf(declarator, 'dimensions')) return HARM.declaration;
      this.declared.add(this.textOf(childOf(declarator, 'name')!));
      const value = childOf(declarator, 'value');
      if (!value) return undefined;
      const constant = evaluate(this.text, value);
      if (!constant) return this.expression(value);
      return (type === written ? fits(constant, type) : constant.kind === 'null') ? undefined : HARM.wrongValue;
    });
  }

  private deadCall(call: SyntaxNode): string | undefined {
    const name = this.calleeOf(call);
    const method = PRINT.exec(name)?.[1];
    if (!method || !this.isJavaLang('System') || this.declared.has('System')) return HARM.mayNotCompile(name);
    const kinds = partsOf(childOf(call, 'arguments')!).map((argument) => evaluate(this.text, argument)?.kind);
    // Several overloads take `null`, so a call with it is ambiguous.
    if (kinds.includes(undefined) || kinds.includes('null')) return HARM.mayNotCompile(name);
    if (method === 'printf') return kinds[0] === 'string' ? undefined : HARM.mayNotCompile(name);
    return kinds.length === 1 || (kinds.length === 0 && method === 'println') ? undefined : HARM.mayNotCompile(name);
  }

  /** Why an expression is not a plain constant, if it isn't. */
  private expression(node: SyntaxNode): string | undefined {
    if (evaluate(this.text, node)) return undefined;
    const [call] = findAll(node, ({ type }) => type === 'method_invocation');
    if (call) return HARM.calls(this.calleeOf(call));
    if (findAll(node, ({ type }) => type === 'new').length > 0) return 'It creates an object, which could run code.';
    const [name] = findAll(node, ({ type }) => type === 'identifier');
    return name ? HARM.reads(this.textOf(name)) : HARM.notConstant;
  }

  private calleeOf(call: SyntaxNode): string {
    return this.text.slice(call.start, childOf(call, 'arguments')!.start).replace(/\s+/g, '');
  }

  private textOf({ start, end }: SyntaxNode): string {
    return this.text.slice(start, end);
  }
}

function fits({ kind, value }: Constant, type: string): boolean {
  if (!ASSIGNABLE.get(type)!.includes(kind)) return false;
  const range = RANGES.get(type);
  return !range || (range[0]! <= value! && value! <= range[1]!);
}
