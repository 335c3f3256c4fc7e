import { type Outcome, refuse, type Span } from '../../syntax/edits';
import { findAll, type SyntaxNode } from '../../syntax/node';
import type { ParsedText } from '../../syntax/tree';
import { describedRefusal, spansNamed } from '../documentation';
import type {
  Analysis,
  InsertionPoint,
  Parse,
  Restructuring,
  Rewrite,
  SourceFunction,
  Surroundings,
  Variable,
} from '../language';
import { admissionRefusal, readCandidate } from './admit';
import type { Local } from './bindings';
import { Classes } from './classes';
import { Enclosures, LazyNode } from './enclosing';
import { findFunctions, type Landmark } from './functions';
import { harmRefusal } from './harm';
import { type Javadoc, readJavadoc } from './javadoc';
import { isMember } from './nodes';
import { type Place, placeRefusal, placesIn } from './points';
import { nameRefusal, variableRefusal } from './renaming';
import { syntaxOf } from './repair';
import { rewrites } from './rewrites';
import { Source } from './sources';
import { analyseUnit, type Unit } from './unit';

/** An outermost function's analysis, and the parts of each function in it, by where that starts. */
interface Analysed {
  unit: Unit;
  nodes: Map<number, SyntaxNode>;
  variables: Map<number, Variable[]>;
  places: Map<number, Map<number, Place>>;
  javadocs: Map<number, Javadoc>;
  /** Each local by where it is declared. */
  declared: Map<number, Local>;
}

export class JavaAnalysis implements Analysis {
  private readonly landmarks = new Map<number, Landmark>();
  private readonly analysed = new Map<number, Analysed>();
  private readonly enclosures: Enclosures;
  private readonly classes: Classes;
  private all: SourceFunction[] | undefined;

  constructor(
    private readonly parsed: ParsedText,
    private readonly parse: Parse,
    surroundings: Surroundings,
  ) {
    const root = new LazyNode(parsed.root, undefined, undefined);
    this.enclosures = new Enclosures(root);
    this.classes = new Classes(new Source(parsed.text, root, surroundings.path), parse, surroundings);
  }

  functions(within?: Span): SourceFunction[] {
    return within ? this.find(within) : (this.all ??= this.find());
  }

  variables(fn: SourceFunction): Variable[] {
    const { unit, variables } = this.analyse(fn);
    return kept(variables, fn.start, () =>
      unit.bindings.localsOf(fn.start).map((local) => describe(unit, local, this.javadoc(fn))),
    );
  }

  nameRefusal(fn: SourceFunction, variable: Variable, name: string): string | undefined {
    const { unit, declared } = this.analyse(fn);
    const { start } = variable.declaration;
    const { parameters, names } = this.javadoc(fn);
    const reason = nameRefusal(unit, declared.get(start)!, name);
    return reason ?? (parameters.has(start) ? describedRefusal(names, name) : undefined);
  }

  insertionPoints(fn: SourceFunction): InsertionPoint[] {
    return [...this.places(fn).values()].map(({ offset, indentation }) => ({ offset, indentation }));
  }

  placeRefusal(fn: SourceFunction, offset: number): string {
    const { unit, nodes } = this.analyse(fn);
    return placeRefusal(unit, nodes.get(fn.start) ?? unit.root, offset);
  }

  admit(fn: SourceFunction, { offset }: InsertionPoint, statement: string): Outcome {
    const place = this.places(fn).get(offset);
    if (!place) return refuse(this.placeRefusal(fn, offset));
    const candidate = readCandidate(this.parse, statement);
    const reason =
      typeof candidate === 'string' ? candidate : admissionRefusal(this.analyse(fn).unit, place, candidate);
    return reason ? refuse(reason) : { ok: true, edits: [] };
  }

  harmRefusal(fn: SourceFunction, { offset }: InsertionPoint, statement: string): string | undefined {
    const place = this.places(fn).get(offset);
    if (!place) return this.placeRefusal(fn, offset);
    const candidate = readCandidate(this.parse, statement);
    return typeof candidate === 'string' ? candidate : harmRefusal(this.analyse(fn).unit, place, candidate);
  }

  rewrites(fn: SourceFunction, kind: Restructuring): Rewrite[] {
    const { unit, nodes } = this.analyse(fn);
    const node = nodes.get(fn.start);
    return node ? rewrites(unit, node, kind) : [];
  }

  private find(within?: Span): SourceFunction[] {
    return findFunctions(this.parsed, within).map((landmark) => {
      this.landmarks.set(landmark.start, landmark);
      return landmark.fn!;
    });
  }

  private places(fn: SourceFunction): Map<number, Place> {
    const { unit, nodes, places } = this.analyse(fn);
    const node = nodes.get(fn.start);
    return kept(places, fn.start, () => new Map((node ? placesIn(unit, node) : []).map((it) => [it.offset, it])));
  }

  private javadoc(fn: SourceFunction): Javadoc {
    const { unit, nodes, javadocs } = this.analyse(fn);
    return kept(javadocs, fn.start, () => readJavadoc(this.parsed, unit, nodes.get(fn.start), fn.start));
  }

  private analyse(fn: SourceFunction): Analysed {
    if (!this.landmarks.has(fn.start)) this.find(fn);
    const outermost = this.landmarks.get(fn.start)!.unit!;
    return kept(this.analysed, outermost.start, () => {
      const root = syntaxOf(this.parsed, this.parse, outermost);
      root.parent = this.enclosures.around(outermost);
      const unit = analyseUnit(this.parsed.text, root, outermost.start, this.classes);
      const declared = new Map(unit.bindings.locals.map((local) => [local.node.start, local]));
      const nodes = new Map(findAll(root, isMember).map((node) => [node.start, node])).set(outermost.start, root);
      return { unit, nodes, declared, variables: new Map(), places: new Map(), javadocs: new Map() };
    });
  }
}

function kept<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}

function describe(unit: Unit, local: Local, { parameters, names }: Javadoc): Variable {
  const occurrences = [local, ...local.uses].map(({ node: { start, end } }) => ({ start, end }));
  const kind = local.form === 'parameter' || local.form === 'component' ? 'parameter' : 'local';
  const refusal = variableRefusal(unit, local);
  const variable: Variable = { name: local.name, kind, declaration: occurrences[0]!, occurrences };
  const documentation = parameters.has(local.node.start) ? spansNamed(names, local.name) : [];
  if (documentation.length > 0) variable.documentation = documentation;
  if (refusal) variable.refusal = refusal;
  return variable;
}
