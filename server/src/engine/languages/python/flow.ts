import { contains, type Span } from '../../syntax/edits';
import { childOf, type SyntaxNode } from '../../syntax/node';
import { blockOf, isLoop, operandsOf, unwrapped } from './grammar';
import type { Binding } from './scopes';

/** A statement that a function itself runs: not one of a nested function or class. */
export interface Step {
  node: SyntaxNode;
  reachable: boolean;
  /** The statement before it in its block. */
  previous: SyntaxNode | undefined;
}

const JUMPS = new Set(['return_statement', 'raise_statement', 'break_statement', 'continue_statement']);

export function isJump(node: SyntaxNode): boolean {
  return JUMPS.has(node.type);
}

/** The truth of a condition that is a constant. */
export function constantTruth(condition: SyntaxNode | undefined, text: string): boolean | undefined {
  if (!condition) return undefined;
  const { type, start, end } = unwrapped(condition);
  if (type === 'true' || type === 'false' || type === 'none') return type === 'true';
  return type === 'integer' ? Number(text.slice(start, end)) !== 0 : undefined;
}

/** The statements of a function, in source order. Any call is taken to return, and any `try` body to raise. */
export function stepsOf(fn: SyntaxNode, text: string): Step[] {
  const steps: Step[] = [];
  let breaks = 0;
  let raises = 0;

  /** Each of these returns whether control can come out at the end. */
  function runBlock(holder: SyntaxNode, reachable: boolean): boolean {
    let previous;
    for (const node of operandsOf(blockOf(holder))) {
      steps.push({ node, reachable, previous });
      reachable = runStatement(node, reachable);
      previous = node;
    }
    return reachable;
  }

  function runStatement(node: SyntaxNode, reachable: boolean): boolean {
    if (node.type === 'break_statement' && reachable) breaks++;
    if (node.type === 'raise_statement') raises++;
    if (isJump(node)) return false;
    if (isLoop(node)) return runLoop(node, reachable);
    switch (node.type) {
      case 'assert_statement':
        raises++;
        return reachable && constantTruth(operandsOf(node)[0], text) !== false;
      case 'if_statement':
        return runBranches([node, ...clausesOf(node)], reachable);
      case 'match_statement':
        return runBranches(operandsOf(blockOf(node)), reachable);
      case 'try_statement':
        return runTry(node, reachable);
      case 'with_statement': {
        // A context manager can swallow what its body raises.
        const before = raises;
        return runBlock(node, reachable) || (reachable && raises > before);
      }
      default:
        return reachable;
    }
  }

  function runBranches(branches: SyntaxNode[], reachable: boolean): boolean {
    let completes = false;
    for (const branch of branches) {
      const taken = isDefault(branch) || constantTruth(childOf(branch, 'condition'), text);
      completes = runBlock(branch, reachable && taken !== false) || completes;
      reachable &&= taken !== true;
    }
    return completes || reachable;
  }

  function isDefault(branch: SyntaxNode): boolean {
    if (branch.type !== 'case_clause') return branch.type === 'else_clause';
    return /^case\s+_\s*:/.test(text.slice(branch.start, blockOf(branch)?.start));
  }

  function runLoop(loop: SyntaxNode, reachable: boolean): boolean {
    const truth = constantTruth(childOf(loop, 'condition'), text);
    const outerBreaks = breaks;
    runBlock(loop, reachable && truth !== false);
    const broken = breaks > outerBreaks;
    breaks = outerBreaks;
    return runBranches(clausesOf(loop), reachable && truth !== true) || broken;
  }

  function runTry(node: SyntaxNode, reachable: boolean): boolean {
    let completes = runBlock(node, reachable);
    let handled = false;
    for (const clause of clausesOf(node)) {
      if (clause.type === 'finally_clause') return runBlock(clause, reachable) && (completes || handled);
      if (clause.type === 'else_clause') completes = runBlock(clause, completes);
      else handled = runBlock(clause, reachable) || handled;
    }
    return completes || handled;
  }

  runBlock(fn, true);
  return steps;
}

function clausesOf(statement: SyntaxNode): SyntaxNode[] {
  return statement.children.filter(({ type }) => type.endsWith('_clause'));
}

/** Whether a variable surely has a value when a statement of its own function starts. */
export function isBoundBefore(binding: Binding, statement: Span): boolean {
  if (binding.mentions.some(({ role }) => role === 'delete' || role === 'catch')) return false;
  return binding.mentions.some(({ node, role, scope }) => {
    if (role !== 'write' || scope !== binding.scope) return role === 'parameter';
    let binder = node.parent!;
    while (/pattern_list|tuple_pattern|dotted_name|aliased_import/.test(binder.type)) binder = binder.parent!;
    if (binder.type === 'for_statement') return contains(blockOf(binder) ?? node, statement);
    if (binder.type === 'assignment' && childOf(binder, 'right')) binder = binder.parent!;
    return binder.parent?.type === 'block' && binder.end <= statement.start && contains(binder.parent, statement);
  });
}
