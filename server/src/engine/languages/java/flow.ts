import { childOf, closest, partsOf, type SyntaxNode } from '../../syntax/node';
import { append, type Bindings } from './bindings';
import { type Answer, isAlwaysTrue } from './constants';
import { nameAt } from './identifiers';
import { childOfType, isBoundary, isSwitchStatement, labelsOf, LOOPS, statementsOf, TRIES } from './nodes';

export const JUMPS = new Set([
  'break_statement',
  'continue_statement',
  'yield_statement',
  'return_statement',
  'throw_statement',
]);

const not = (answer: Answer): Answer => (answer === 'maybe' ? answer : answer === 'yes' ? 'no' : 'yes');
const some = (answers: Answer[]): Answer => (['yes', 'maybe'] as const).find((it) => answers.includes(it)) ?? 'no';
const every = (answers: Answer[]): Answer => not(some(answers.map(not)));

/** Which statements can complete normally, by the compiler's rules (JLS 14.22). */
export class Flow {
  private readonly jumps = new Map<SyntaxNode, SyntaxNode[]>();
  private readonly answers = new Map<SyntaxNode, Answer>();

  constructor(private readonly bindings: Bindings) {}

  /** Takes note of a `break` or a `continue`. A statement's jumps must be noted before it is asked about. */
  addJump(jump: SyntaxNode): void {
    const target = this.targetOf(jump);
    if (target) append(this.jumps, target, jump);
  }

  jumpsTo(target: SyntaxNode, type: 'break_statement' | 'continue_statement'): SyntaxNode[] {
    return this.jumps.get(target)?.filter((jump) => jump.type === type) ?? [];
  }

  /** The statement that a `break` leaves, the loop that a `continue` goes on with, or the switch that a `yield` ends. */
  targetOf(jump: SyntaxNode): SyntaxNode | undefined {
    const label = jump.type === 'yield_statement' ? undefined : this.labelOf(jump);
    const fits = (node: SyntaxNode): boolean => {
      if (jump.type === 'yield_statement') return node.type === 'switch_expression' && !isSwitchStatement(node);
      if (label !== undefined) return node.type === 'labeled_statement' && this.labelOf(node) === label;
      return LOOPS.has(node.type) || (jump.type === 'break_statement' && node.type === 'switch_expression');
    };
    let target = closest(jump, (node) => fits(node) || isBoundary(node));
    if (!target || isBoundary(target)) return undefined;
    while (jump.type === 'continue_statement' && target.type === 'labeled_statement') target = target.children.at(-1)!;
    return target;
  }

  labelOf(statement: SyntaxNode): string | undefined {
    const label = childOfType(statement, 'identifier');
    return label && nameAt(this.bindings.text, label);
  }

  completes(statement: SyntaxNode | undefined): Answer {
    if (!statement) return 'yes';
    if (!this.answers.has(statement)) this.answers.set(statement, this.decide(statement));
    return this.answers.get(statement)!;
  }

  /** Whether one of these jumps gets to its target: a `finally` that can't complete stops it on the way. */
  arrives(target: SyntaxNode, type: 'break_statement' | 'continue_statement'): Answer {
    return some(
      this.jumpsTo(target, type).map((jump) => {
        const finals: Answer[] = [];
        for (let node = jump; node !== target && node.parent; node = node.parent) {
          if (TRIES.has(node.parent.type) && node.type !== 'finally_clause') finals.push(this.finallyOf(node.parent));
        }
        return every(finals);
      }),
    );
  }

  private decide(node: SyntaxNode): Answer {
    const broken = (): Answer => this.arrives(node, 'break_statement');
    const ends = (): Answer => not(isAlwaysTrue(this.bindings, childOf(node, 'condition')));
    switch (node.type) {
      case 'block':
      case 'constructor_body':
      case 'switch_block_statement_group':
        // In a program that compiles, every statement is reachable, so only the last one matters.
        return this.completes(statementsOf(node).at(-1));
      case 'labeled_statement':
        return some([this.completes(node.children.at(-1)), broken()]);
      case 'if_statement':
        return some([this.completes(childOf(node, 'alternative')), this.completes(childOf(node, 'consequence'))]);
      case 'while_statement':
      case 'for_statement':
        return some([broken(), ends()]);
      case 'do_statement': {
        const tested = some([this.completes(childOf(node, 'body')), this.arrives(node, 'continue_statement')]);
        return some([broken(), every([tested, ends()])]);
      }
      case 'synchronized_statement':
      case 'catch_clause':
        return this.completes(childOf(node, 'body'));
      case 'try_statement':
      case 'try_with_resources_statement': {
        const ways = node.children.filter(({ type }) => type === 'block' || type === 'catch_clause');
        return every([some(ways.map((way) => this.completes(way))), this.finallyOf(node)]);
      }
      case 'expression_statement':
        return isSwitchStatement(node.children[0]!) ? this.completes(node.children[0]) : 'yes';
      case 'switch_expression': {
        const arms = partsOf(childOf(node, 'body')!);
        const exits = arms[0]?.type === 'switch_rule' ? arms.map((arm) => arm.children.at(-1)) : [arms.at(-1)];
        return some([broken(), not(this.isExhaustive(node)), ...exits.map((exit) => this.completes(exit))]);
      }
      default:
        return JUMPS.has(node.type) ? 'no' : 'yes';
    }
  }

  private finallyOf(tryStatement: SyntaxNode): Answer {
    return this.completes(childOfType(tryStatement, 'finally_clause')?.children.at(-1));
  }

  /** A switch statement with a pattern or `null`, or over a sealed type, must cover every value (JLS 14.11.2). */
  private isExhaustive(switchStatement: SyntaxNode): Answer {
    const labels = labelsOf(switchStatement).flatMap(({ children }) => children);
    if (labels.some(({ type }) => type === 'default' || type === 'pattern' || type === 'null_literal')) return 'yes';
    const constants = labels.filter(({ named }) => named);
    return constants.length > 0 && constants.every(({ type }) => type === 'field_access') ? 'maybe' : 'no';
  }
}
