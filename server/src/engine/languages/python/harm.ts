// The statements that are certain to do nothing. Whatever is not listed here is refused.
import { childOf, childrenOf, findAll, type SyntaxNode } from '../../syntax/node';
import { firstHarm, HARM, textHarm } from '../harm';
import type { Parse } from '../language';
import { conditionOf, evaluate } from './evaluate';
import { blockOf, operandsOf } from './grammar';

/** Why an admitted statement may not be harmless. `admit` has seen that it compiles, and that its names are new. */
export function harmRefusal(statement: string, parse: Parse): string | undefined {
  const reason = textHarm(statement);
  if (reason) return reason;
  using parsed = parse(`${statement}\n`);
  return blockHarm(parsed.text, parsed.copy(parsed.root));
}

function blockHarm(text: string, block: SyntaxNode | undefined): string | undefined {
  return firstHarm(operandsOf(block), (statement) => statementHarm(text, statement));
}

function statementHarm(text: string, node: SyntaxNode): string | undefined {
  const parts = operandsOf(node);
  switch (node.type) {
    case 'pass_statement':
      return undefined;
    case 'expression_statement':
      return firstHarm(parts, (part) => (part.type === 'assignment' ? assignmentHarm : valueHarm)(text, part));
    case 'assert_statement': {
      const holds = conditionOf(evaluate(text, parts[0]!));
      return firstHarm(parts, (part) => valueHarm(text, part)) ?? (holds ? undefined : HARM.assertion);
    }
    case 'if_statement':
    case 'while_statement':
      return branchesHarm(text, [node, ...childrenOf(node, 'alternative')]);
    case 'import_statement':
    case 'import_from_statement':
      return 'It imports a module, which could run code.';
    default:
      return HARM.statement;
  }
}

/** Only the first branch whose condition holds ever runs. */
function branchesHarm(text: string, branches: SyntaxNode[]): string | undefined {
  for (const branch of branches) {
    const condition = childOf(branch, 'condition');
    const truth = condition ? conditionOf(evaluate(text, condition)) : true;
    if (truth === undefined) return valueHarm(text, condition!) ?? HARM.notConstant;
    if (truth) return branch.type === 'while_statement' ? HARM.statement : blockHarm(text, blockOf(branch));
  }
  return undefined;
}

/** Unpacking can fail, so the target is one name. A local's annotation is never evaluated (PEP 526). */
function assignmentHarm(text: string, node: SyntaxNode): string | undefined {
  const [annotation, value] = [childOf(node, 'type'), childOf(node, 'right')];
  const isPlain = !annotation || operandsOf(annotation)[0]?.type === 'identifier';
  if (childOf(node, 'left')?.type !== 'identifier' || !isPlain) return HARM.declaration;
  return value && valueHarm(text, value);
}

/** Why an expression is neither a constant nor a plain container of constants. */
function valueHarm(text: string, node: SyntaxNode): string | undefined {
  const parts = operandsOf(node);
  if (node.type === 'list' || node.type === 'tuple') return firstHarm(parts, (part) => valueHarm(text, part));
  if (node.type === 'ellipsis' || (node.type === 'dictionary' && parts.length === 0)) return undefined;
  if (evaluate(text, node)) return undefined;
  const textOf = ({ start, end }: SyntaxNode): string => text.slice(start, end);
  const [call] = findAll(node, ({ type }) => type === 'call');
  if (call) return HARM.calls(textOf(childOf(call, 'function')!));
  const [name] = findAll(node, ({ type }) => type === 'identifier');
  return name ? HARM.reads(textOf(name)) : HARM.notConstant;
}
