import type { Span } from '../../syntax/edits';
import { childOf, findAll, isComment, type SyntaxNode } from '../../syntax/node';
import { append, type Bindings, type Local, type Nest } from './bindings';
import type { Answer } from './constants';
import type { Flow } from './flow';
import { nameAt } from './identifiers';
import { BLOCKS, CLASS_BODIES, isMember, parameterNames } from './nodes';
import { isOverEnum, mayBeConstantVariable, mayNameVariable } from './uses';

/** The pattern variables that an expression introduces when it is true, and when it is false (JLS 6.3.1). */
interface Matches {
  whenTrue: Local[];
  whenFalse: Local[];
}

const NONE: Matches = { whenTrue: [], whenFalse: [] };

/** Where a block's scope ends. A switch group's takes in the next token, before which a statement can still go. */
export function endOfBlock(block: SyntaxNode): number {
  return block.type === 'switch_block_statement_group' ? tokenAfter(block).start + 1 : block.end;
}

/** The next sibling that is no comment. It is searched by halves, as a switch can have thousands of groups. */
export function tokenAfter(group: SyntaxNode): SyntaxNode {
  const siblings = group.parent!.children;
  let [low, high] = [0, siblings.length - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (siblings[middle]!.start < group.end) low = middle + 1;
    else high = middle;
  }
  while (isComment(siblings[low]!)) low++;
  return siblings[low]!;
}

/** Where the scope of a variable that is declared in this block ends. The groups of a switch share one (JLS 6.3). */
export function endOfDeclarations(block: SyntaxNode): number {
  return block.type === 'switch_block_statement_group' ? block.parent!.end : block.end;
}

/** Walks a function in source order, and fills in its bindings and jumps. */
export class ScopeWalk {
  /** For each name, the scopes that have begun, innermost last. Those that have ended are dropped when met. */
  private readonly begun = new Map<string, { local: Local; end: number }[]>();
  private readonly enumSwitches = new Map<SyntaxNode, Answer>();
  private nest: Nest | undefined;

  constructor(
    private readonly bindings: Bindings,
    private readonly flow: Flow,
    private owner: number | undefined,
  ) {}

  visit(node: SyntaxNode): Matches {
    switch (node.type) {
      case 'identifier':
      case 'type_identifier':
        return this.name(node);
      case 'parenthesized_expression':
      case 'instanceof_expression':
      case 'pattern':
      case 'type_pattern':
      case 'record_pattern':
      case 'record_pattern_body':
      case 'record_pattern_component':
      case 'guard':
        return this.passOn(node);
      case 'unary_expression': {
        const { whenTrue, whenFalse } = this.passOn(node);
        return { whenTrue: whenFalse, whenFalse: whenTrue };
      }
      case 'binary_expression':
        return this.binary(node);
      case 'if_statement':
      case 'ternary_expression':
      case 'while_statement':
      case 'do_statement':
      case 'for_statement':
        return this.conditional(node);
      case 'switch_label': {
        const end = endOfBlock(node.parent!);
        for (const part of node.children) this.begin(this.visit(part).whenTrue, { start: part.end, end });
        return NONE;
      }
      case 'break_statement':
      case 'continue_statement':
        this.flow.addJump(node);
        return NONE;
      default:
        return this.other(node);
    }
  }

  private other(node: SyntaxNode): Matches {
    if (node.children.length === 0) return NONE;
    const { nest, owner } = this;
    if (CLASS_BODIES.has(node.type)) this.nest = { body: node, outer: nest };
    else if (isMember(node)) this.owner = node.start;
    else if (node.type === 'record_declaration') this.owner = childOf(node, 'name')!.start;
    if (node.type === 'compact_constructor_declaration') this.declareComponents(node);

    const declared = this.bindings.locals.length;
    for (const child of node.children) {
      const before = this.bindings.locals.length;
      this.visit(child);
      // These are in scope in the body only, so not in the rest of the header.
      if (
        child.field === 'parameters' ||
        child.type === 'formal_parameters' ||
        child.type === 'catch_formal_parameter'
      ) {
        const parameters = this.bindings.locals.slice(before).filter(({ form }) => form !== 'component');
        this.begin(parameters, { start: child.end, end: node.end });
      } else if (node.type === 'enhanced_for_statement' && child.type === ')') {
        const variable = this.bindings.locals[declared];
        if (variable?.declaration === node) this.begin([variable], { start: child.end, end: node.end });
      }
    }
    [this.nest, this.owner] = [nest, owner];
    return NONE;
  }

  private passOn(node: SyntaxNode): Matches {
    let matches = NONE;
    for (const child of node.children) {
      const found = this.visit(child);
      if (found === NONE || child.field === 'left') continue;
      matches = matches === NONE ? found : { whenTrue: [...matches.whenTrue, ...found.whenTrue], whenFalse: [] };
    }
    return matches;
  }

  private binary(node: SyntaxNode): Matches {
    const operator = childOf(node, 'operator')!.type;
    const side = operator === '&&' ? 'whenTrue' : operator === '||' ? 'whenFalse' : undefined;
    let locals: Local[] = [];
    for (const child of node.children) {
      if (child.field === 'right') this.begin(locals, child);
      const matches = this.visit(child);
      if (side && matches[side].length > 0) locals = [...locals, ...matches[side]];
    }
    return side && locals.length > 0 ? { ...NONE, [side]: locals } : NONE;
  }

  /** JLS 6.3.1.4 and 6.3.2. */
  private conditional(node: SyntaxNode): Matches {
    const isLoop = !childOf(node, 'consequence');
    let matches = NONE;
    for (const child of node.children) {
      if (child.field === 'consequence') this.begin(matches.whenTrue, child);
      if (child.field === 'alternative') this.begin(matches.whenFalse, child);
      const found = this.visit(child);
      if (child.field !== 'condition') continue;
      matches = found;
      if (isLoop) this.begin(matches.whenTrue, { start: child.end, end: node.end });
    }
    if (matches === NONE || node.type === 'ternary_expression') return NONE;
    if (isLoop) {
      this.introduce(node, matches.whenFalse, this.endsByCondition(node));
      return NONE;
    }
    const then = this.flow.completes(childOf(node, 'consequence'));
    const otherwise = this.flow.completes(childOf(node, 'alternative'));
    const certainty = then === 'maybe' || otherwise === 'maybe' ? 'maybe' : 'yes';
    if (then !== 'no' && otherwise !== 'yes') this.introduce(node, matches.whenTrue, certainty);
    if (then !== 'yes' && otherwise !== 'no') this.introduce(node, matches.whenFalse, certainty);
    return NONE;
  }

  /** Compilers differ on whether a `break` with some other target than the loop counts. */
  private endsByCondition(loop: SyntaxNode): Answer {
    if (this.flow.arrives(loop, 'break_statement') === 'yes') return 'no';
    return findAll(loop, ({ type }) => type === 'break_statement').length > 0 ? 'maybe' : 'yes';
  }

  private introduce(statement: SyntaxNode, locals: Local[], answer: Answer): void {
    let labelled = statement;
    while (labelled.parent!.type === 'labeled_statement') {
      labelled = labelled.parent!;
      if (answer === 'yes' && this.flow.jumpsTo(labelled, 'break_statement').length > 0) answer = 'maybe';
    }
    if (locals.length === 0 || answer === 'no' || !BLOCKS.has(labelled.parent!.type)) return;
    this.bindings.introducers.add(labelled).add(statement);
    this.begin(locals, { start: statement.end, end: endOfBlock(labelled.parent!) });
    if (answer === 'yes') return;
    for (const local of locals) {
      local.doubt = `Whether ${local.name} is in scope after its statement depends on the compiler or on a constant (JLS 6.3.2).`;
    }
  }

  private name(node: SyntaxNode): Matches {
    const parent = node.parent!;
    if (node.type === 'identifier') {
      const isName = node.field === 'name';
      if (parent.type === 'variable_declarator' && isName) return this.declarator(node);
      if (
        parent.type === 'type_pattern' ||
        parent.type === 'record_pattern_component' ||
        (parent.type === 'instanceof_expression' && isName)
      ) {
        return { whenTrue: this.declare(node, 'pattern', parent), whenFalse: [] };
      }
      if (parent.type === 'inferred_parameters' || node.field === 'parameters') this.declare(node, 'parameter', node);
      else if (!isName) this.use(node);
      else if (parent.type === 'formal_parameter') this.declareParameter(node, parent);
      else if (parent.type === 'catch_formal_parameter' || parent.type === 'enhanced_for_statement')
        this.declare(node, 'variable', parent);
      else if (parent.type === 'resource') {
        // A resource is out of scope in the catch and finally clauses.
        const body = childOf(parent.parent!.parent!, 'body') ?? parent;
        this.begin(this.declare(node, 'variable', parent), { start: node.start, end: body.end });
      }
    } else if (/^(scoped_type_identifier|method_reference|cast_expression)$/.test(parent.type)) {
      if (parent.type === 'cast_expression' || parent.children[0] === node) this.use(node);
    }
    return NONE;
  }

  private declarator(node: SyntaxNode): Matches {
    const declaration = node.parent!.parent!;
    if (declaration.type === 'spread_parameter') this.declareParameter(node, declaration);
    else if (!isMember(declaration)) {
      const end = endOfDeclarations(declaration.type === 'ERROR' ? declaration : declaration.parent!);
      this.begin(this.declare(node, 'variable', declaration), { start: node.start, end });
    }
    return NONE;
  }

  private declareParameter(node: SyntaxNode, parameter: SyntaxNode): void {
    this.declare(node, parameter.parent?.parent?.type === 'record_declaration' ? 'component' : 'parameter', parameter);
  }

  /** A compact constructor has the record's components as its parameters (JLS 8.10.4.2). */
  private declareComponents(constructor: SyntaxNode): void {
    const record = constructor.parent?.parent;
    if (record?.type !== 'record_declaration') return;
    const { owner } = this;
    this.owner = undefined;
    const locals = parameterNames(childOf(record, 'parameters')!).flatMap((name) =>
      this.declare(name, 'component', name.parent!),
    );
    this.owner = owner;
    this.begin(locals, constructor);
  }

  private declare(node: SyntaxNode, form: Local['form'], declaration: SyntaxNode): Local[] {
    const name = nameAt(this.bindings.text, node);
    if (name === '' || name === '_') return [];
    const local: Local = { name, node, form, declaration, owner: this.owner, nest: this.nest, scopes: [], uses: [] };
    this.bindings.addLocal(local);
    return [local];
  }

  private begin(locals: Local[], { start, end }: Span): void {
    for (const local of locals) {
      local.scopes.push({ start, end });
      append(this.begun, local.name, { local, end });
    }
  }

  private use(node: SyntaxNode): void {
    const { bindings, nest } = this;
    if (node.start === node.end || !mayNameVariable(bindings.text, node)) return;
    const name = nameAt(bindings.text, node);
    const scopes = this.begun.get(name);
    while (scopes?.length && scopes.at(-1)!.end <= node.start) scopes.pop();
    let local = scopes?.at(-1)?.local;
    if (local && typeof bindings.fieldBetween(nest, local.nest, name) === 'object') local = undefined;

    if (node.parent!.type === 'switch_label') {
      const overEnum = this.isEnumLabel(node.parent!);
      if (overEnum === 'yes' || (local && !mayBeConstantVariable(bindings, local))) return;
      if (local && overEnum === 'maybe') {
        local.doubt = `The label "case ${name}" could mean this constant or a constant of an enum (JLS 14.11.1).`;
      }
    }
    bindings.addUse({ name, node, nest, local });
  }

  private isEnumLabel(label: SyntaxNode): Answer {
    const switchNode = label.parent?.parent?.parent;
    if (switchNode?.type !== 'switch_expression') return 'maybe';
    if (!this.enumSwitches.has(switchNode)) this.enumSwitches.set(switchNode, isOverEnum(this.bindings, switchNode));
    return this.enumSwitches.get(switchNode)!;
  }
}
