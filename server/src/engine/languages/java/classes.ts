import { childOf, childrenOf, partsOf, type SyntaxNode } from '../../syntax/node';
import type { Parse, Surroundings } from '../language';
import { nameAt } from './identifiers';
import { JDK_FIELDS } from './jdk';
import { BLOCKS, childOfType, CLASS_BODIES, FIELDS, hasModifier, parameterNames, TYPE_DECLARATIONS } from './nodes';
import { findSource, type Source } from './sources';

interface Declared {
  body: SyntaxNode;
  source: Source;
}

/** A class with its source, a JDK class of which only the fields are known, or a class that isn't at hand. */
type Class = Declared | { fields: string[] } | 'unseen';

export interface Field {
  /** The declaration, which has the modifiers and type, and the initialiser. Absent for a JDK class. */
  declaration?: SyntaxNode;
  value?: SyntaxNode;
}

/** `unseen` means that no class at hand has the field, but one that isn't at hand might. */
export type FieldSearch = Field | 'unseen' | undefined;

interface Members {
  fields: Map<string, Field>;
  types: Map<string, SyntaxNode>;
  methods: Set<string>;
}

const SUPERTYPE_CLAUSES = new Set(['superclass', 'super_interfaces', 'extends_interfaces']);
/** Supertypes named through one another's members, as in `A extends B.C`, are followed this far. */
const MAX_INDIRECTION = 64;

const isDeclared = (found: Class | undefined): found is Declared => typeof found === 'object' && 'body' in found;

/** Finds the fields that classes declare or inherit, in this file and in its source tree. Nothing is read until asked. */
export class Classes {
  private readonly members = new Map<SyntaxNode, Members>();
  private readonly supertypes = new Map<SyntaxNode, Class[]>();
  private indirection = 0;

  constructor(
    readonly source: Source,
    private readonly parse: Parse,
    private readonly surroundings: Surroundings,
  ) {}

  /** A member field of the class with this body (JLS 8.3). */
  fieldOf(body: SyntaxNode, name: string): FieldSearch {
    const own = this.membersOf(body, this.source).fields.get(name);
    if (own) return own;
    let result: FieldSearch;
    const packageName = this.source.packageNames.join('.');
    const seen = new Set([body]);
    const pending = this.supertypesOf({ body, source: this.source }).map((type) => ({ type, inPackage: true }));
    for (const { type, inPackage: soFar } of pending) {
      if (type === 'unseen') result = 'unseen';
      else if (!isDeclared(type)) {
        if (type.fields.includes(name)) return {};
      } else if (!seen.has(type.body)) {
        seen.add(type.body);
        const inPackage = soFar && type.source.packageNames.join('.') === packageName;
        const field = this.membersOf(type.body, type.source).fields.get(name);
        // A field that isn't inherited still hides those above it.
        if (!field) pending.push(...this.supertypesOf(type).map((type) => ({ type, inPackage })));
        else if (isInherited(field.declaration!, inPackage)) return field;
      }
    }
    return result;
  }

  /** The field that a simple name means at a node, where no local has that name. */
  fieldAround(node: SyntaxNode, name: string): FieldSearch {
    let inClass = false;
    for (let outer = node.parent; outer; outer = outer.parent) {
      if (!CLASS_BODIES.has(outer.type)) continue;
      inClass = true;
      const found = this.fieldOf(outer, name);
      if (found) return found;
    }
    const imported = this.source.imports.some((it) => it.isStatic && (it.onDemand || it.names.at(-1) === name));
    return imported || !inClass ? 'unseen' : undefined;
  }

  /** Whether a class around a node declares a method of this name. */
  hasMethodAround(node: SyntaxNode, name: string): boolean {
    for (let outer = node.parent; outer; outer = outer.parent) {
      if (CLASS_BODIES.has(outer.type) && this.membersOf(outer, this.source).methods.has(name)) return true;
    }
    return false;
  }

  /** Whether a simple name from java.lang means some other class at this node. */
  hidesJavaLang(node: SyntaxNode, name: string): boolean {
    const found = this.simpleClass(name, node, this.source);
    return found === 'unseen' || isDeclared(found);
  }

  private membersOf(holder: SyntaxNode, { text }: Source): Members {
    const known = this.members.get(holder);
    if (known) return known;
    const members: Members = { fields: new Map(), types: new Map(), methods: new Set() };
    const nameOf = (node: SyntaxNode): string => nameAt(text, childOf(node, 'name')!);
    for (const declaration of holder.children.flatMap((it) =>
      it.type === 'enum_body_declarations' ? it.children : it,
    )) {
      if (TYPE_DECLARATIONS.has(declaration.type)) members.types.set(nameOf(declaration), declaration);
      if (declaration.type === 'method_declaration') members.methods.add(nameOf(declaration));
      if (!FIELDS.has(declaration.type)) continue;
      for (const field of declaration.type === 'enum_constant'
        ? [declaration]
        : childrenOf(declaration, 'declarator')) {
        members.fields.set(nameOf(field), { declaration, value: childOf(field, 'value') });
      }
    }
    if (holder.parent?.type === 'record_declaration') {
      for (const name of parameterNames(childOf(holder.parent, 'parameters')!)) {
        members.fields.set(nameAt(text, name), { declaration: name.parent });
      }
    }
    this.members.set(holder, members);
    return members;
  }

  private supertypesOf({ body, source }: Declared): Class[] {
    const known = this.supertypes.get(body);
    if (known) return known;
    const owner = body.parent;
    // The class of `outer.new Inner() {…}` depends on the type of `outer`.
    const isQualified = owner?.type === 'object_creation_expression' && owner.children[0]!.type !== 'new';
    if (!owner || isQualified || this.indirection > MAX_INDIRECTION) return ['unseen'];
    const written =
      owner.type === 'object_creation_expression'
        ? childrenOf(owner, 'type')
        : owner.children
            .filter(({ type }) => SUPERTYPE_CLAUSES.has(type))
            .flatMap((clause) => partsOf(childOfType(clause, 'type_list') ?? clause));
    // Half-typed classes can extend each other.
    this.supertypes.set(body, []);
    this.indirection++;
    const found = written.map((type) => this.resolve(source.namesOf(type), owner, source));
    this.indirection--;
    this.supertypes.set(body, found);
    return found;
  }

  /** JLS 6.5.5. */
  private resolve(names: string[], at: SyntaxNode, source: Source): Class {
    const [first = '', ...rest] = names;
    const found = this.simpleClass(first, at, source);
    if (isDeclared(found)) return this.nested(found, rest);
    const imported = source.imports.find((it) => !it.onDemand && it.names.at(-1) === first);
    if (imported) return this.qualified([...imported.names, ...rest], source);
    const prefixes = [...source.imports.filter((it) => it.onDemand).map((it) => it.names), ['java', 'lang'], []];
    for (const prefix of prefixes) {
      const found = this.qualified([...prefix, ...names], source);
      if (found !== 'unseen') return found;
    }
    // A snippet has no imports, and means the JDK's class by its usual name.
    const usual = source.imports.length + source.packageNames.length === 0 && `.${names.join('.')}`;
    const fields = usual && [...JDK_FIELDS].find(([name]) => name.endsWith(usual))?.[1];
    return fields ? { fields } : 'unseen';
  }

  /** A class that is declared around `at`, inherited there, imported by name, or in the same package. */
  private simpleClass(name: string, at: SyntaxNode, source: Source): Class | undefined {
    for (let outer = at.parent; outer; outer = outer.parent) {
      if (CLASS_BODIES.has(outer.type)) {
        const member = this.memberClass({ body: outer, source }, name);
        if (member) return member;
      } else if (BLOCKS.has(outer.type) || !outer.parent) {
        const declaration = this.membersOf(outer, source).types.get(name);
        if (declaration && (!outer.parent || declaration.start <= at.start)) return declared(declaration, source);
      }
    }
    const imported = source.imports.find((it) => !it.onDemand && it.names.at(-1) === name);
    return imported ? this.qualified(imported.names, source) : this.topLevel([...source.packageNames, name], source);
  }

  private qualified(names: string[], from: Source): Class {
    const fields = JDK_FIELDS.get(names.join('.'));
    if (fields) return { fields };
    const count = names.findIndex((name) => /^\p{Lu}/u.test(name)) + 1;
    const top = count > 1 && this.topLevel(names.slice(0, count), from);
    return top ? this.nested(top, names.slice(count)) : 'unseen';
  }

  private topLevel(names: string[], from: Source): Declared | undefined {
    const name = names.at(-1)!;
    const isHere = names.slice(0, -1).join('.') === this.source.packageNames.join('.');
    const own = isHere && this.membersOf(this.source.root, this.source).types.get(name);
    if (own) return declared(own, this.source);
    const source = findSource(from, names, this.parse, this.surroundings);
    const declaration = source && this.membersOf(source.root, source).types.get(name);
    return declaration && declared(declaration, source);
  }

  private nested(outermost: Declared, names: string[]): Class {
    let found: Declared | undefined = outermost;
    for (const name of names) found &&= this.memberClass(found, name);
    return found ?? 'unseen';
  }

  private memberClass(owner: Declared, name: string): Declared | undefined {
    const seen = new Set([owner.body]);
    const pending = [owner];
    for (const type of pending) {
      const member = this.membersOf(type.body, type.source).types.get(name);
      if (member && (type === owner || !hasModifier(member, 'private'))) return declared(member, type.source);
      for (const parent of this.supertypesOf(type).filter(isDeclared)) {
        if (!seen.has(parent.body)) pending.push(parent);
        seen.add(parent.body);
      }
    }
    return undefined;
  }
}

function declared(declaration: SyntaxNode, source: Source): Declared {
  return { body: childOf(declaration, 'body')!, source };
}

/** JLS 8.2. An interface's fields are public. */
function isInherited(declaration: SyntaxNode, inPackage: boolean): boolean {
  if (declaration.type !== 'field_declaration') return true;
  if (hasModifier(declaration, 'private')) return false;
  return inPackage || hasModifier(declaration, 'public') || hasModifier(declaration, 'protected');
}
