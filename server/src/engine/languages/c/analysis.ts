import { contains, countAtMost, type Outcome, refuse, type Span, type TextEdit } from '../../syntax/edits';
import type { ParsedText } from '../../syntax/tree';
import { describedRefusal, type DocName, spansNamed } from '../documentation';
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
import { declaredNames, libraryNamesIn, readSnippet, snippetRefusal } from './admission';
import { docCommentAfter } from './doc-comment';
import { docNamesIn } from './doc-names';
import { FunctionReadings } from './function-readings';
import { harmRefusal } from './harm';
import { includeFor } from './includes';
import { KEYWORDS } from './keywords';
import { NewNames } from './new-names';
import { type Outline, type OutlinedFunction, outlineOf, updateOutline } from './outline';
import { findPlaces, indentationOf, NOT_A_PLACE, type Place } from './places';
import { FileFacts } from './preprocessor/file-facts';
import { rewrites } from './rewrites';
import { type Token, tokenize } from './tokens';
import { type Binding, findVariables } from './variables';

/** What has been worked out so far for an outermost function. */
interface Study {
  outlined: OutlinedFunction;
  readings: FunctionReadings;
  variables?: Map<Variable, Binding>;
  /** By where the function starts, since each nested one has a comment of its own. */
  docNames: Map<number, DocName[]>;
  names?: NewNames;
  places?: Map<number, Place>;
}

/** Studies hold tokens, so a pass over a large file keeps only the latest. */
const STUDIES_KEPT = 32;

export class CAnalysis implements Analysis {
  private readonly text: string;
  private readonly outline: Outline;
  private readonly starts: number[];
  private readonly studies = new Map<OutlinedFunction, Study>();
  private knownFacts: FileFacts | undefined;
  private lexed: { fn: OutlinedFunction; tokens: Token[]; ends: number[] } | undefined;

  constructor(
    { text, change }: ParsedText,
    private readonly parse: Parse,
    private readonly surroundings: Surroundings,
    previous?: CAnalysis,
  ) {
    this.text = text;
    const updated = previous && change && updateOutline(previous.outline, text, change);
    this.outline = updated ?? outlineOf(text);
    this.starts = this.outline.functions.map(({ start }) => start);
    if (updated && previous.knownFacts?.isCurrent()) this.knownFacts = previous.knownFacts;
  }

  functions(within: Span = { start: 0, end: this.text.length }): SourceFunction[] {
    const first = Math.max(0, countAtMost(this.starts, within.start - 1) - 1);
    return this.outline.functions
      .slice(first, countAtMost(this.starts, within.end))
      .flatMap(({ name, kind, start, end, nameSpan, nested }) => [{ name, kind, start, end, nameSpan }, ...nested])
      .filter(({ start, end }) => start <= within.end && within.start <= end);
  }

  variables(fn: SourceFunction): Variable[] {
    const variables = this.ownVariables(fn);
    const names = this.docNames(fn);
    const parameters = names.length > 0 ? variables.filter(({ kind }) => kind === 'parameter') : [];
    for (const parameter of parameters) {
      // Two branches of an `#if` can each declare the name, and then the comment is about neither alone.
      const isOnly = parameters.every((other) => other === parameter || other.name !== parameter.name);
      const documentation = isOnly ? spansNamed(names, parameter.name) : [];
      if (documentation.length > 0) parameter.documentation = documentation;
    }
    return variables;
  }

  nameRefusal(fn: SourceFunction, variable: Variable, name: string): string | undefined {
    const bindings = this.bindings(fn);
    const { start } = variable.declaration;
    const binding = bindings.get(variable) ?? [...bindings].find(([own]) => own.declaration.start === start)![1];
    const reason = this.names(fn).refusal(name, binding.declarations);
    return reason ?? (variable.kind === 'parameter' ? describedRefusal(this.docNames(fn), name) : undefined);
  }

  insertionPoints(fn: SourceFunction): InsertionPoint[] {
    const points: InsertionPoint[] = [];
    for (const [offset, place] of this.places(fn)) {
      if (place.refusal || !this.owns(fn, { start: offset - 1, end: offset + 1 })) continue;
      points.push({ offset, indentation: indentationOf(place, offset) });
    }
    return points.sort((a, b) => a.offset - b.offset);
  }

  placeRefusal(fn: SourceFunction, offset: number): string {
    if (this.text[offset] === '#') return 'This line is a directive. Choose the statement before or after it.';
    return this.places(fn).get(offset)?.refusal ?? NOT_A_PLACE;
  }

  admit(fn: SourceFunction, { offset }: InsertionPoint, statement: string): Outcome {
    const declared = declaredNames(statement, this.parse);
    if (!declared) return refuse('This is not exactly one C statement.');
    const place = this.places(fn).get(offset);
    if (!place || place.refusal) return refuse(this.placeRefusal(fn, offset));
    // A keyword or a macro in a name's place is gone by the time that the statement is read.
    const misnamed = declared.map((name) => this.names(fn).refusal(name, [])).find(Boolean);
    if (misnamed) return refuse(misnamed);
    const { readings } = this.study(fn);
    const views = readSnippet(statement, this.facts, readings.positionAt(offset));
    if (views.length === 0) return refuse('The statement has too many macros to check them all.');
    const edits = new Map<string, TextEdit>();
    for (const view of views) {
      const refusal = snippetRefusal(view, place, offset, () => this.names(fn));
      if (refusal) return refuse(refusal);
    }
    for (const name of libraryNamesIn(statement)) {
      if (name !== 'assert' && this.names(fn).isLocalAt(name, offset)) return refuse(`${name} is a local name here.`);
      const needs = includeFor(name, this.text, this.outline, this.facts, readings.position);
      if (!needs.ok) return needs;
      for (const edit of needs.edits) edits.set(edit.text, edit);
    }
    return { ok: true, edits: [...edits.values()] };
  }

  harmRefusal(fn: SourceFunction, { offset }: InsertionPoint, statement: string): string | undefined {
    const position = this.study(fn).readings.positionAt(offset);
    const isLocal = (name: string): boolean => this.names(fn).isLocalAt(name, offset);
    return harmRefusal(statement, { facts: this.facts, position, isLocal }, this.parse);
  }

  rewrites(fn: SourceFunction, kind: Restructuring): Rewrite[] {
    return rewrites(this.study(fn).readings, this.places(fn), kind).filter(({ site }) => this.owns(fn, site));
  }

  tokenFrom(offset: number): (Span & { isName: boolean }) | undefined {
    const fn = this.outline.functions[countAtMost(this.starts, offset) - 1];
    if (!fn || offset >= fn.end) return undefined;
    if (this.lexed?.fn !== fn) {
      const tokens = tokenize(this.text, fn);
      this.lexed = { fn, tokens, ends: tokens.map(({ end }) => end) };
    }
    const token = this.lexed.tokens[countAtMost(this.lexed.ends, offset)];
    if (!token || token.kind === 'directive') return undefined;
    return { start: token.start, end: token.end, isName: token.kind === 'word' && !KEYWORDS.has(token.text) };
  }

  private get facts(): FileFacts {
    return (this.knownFacts ??= new FileFacts(this.outline.scope, this.surroundings));
  }

  /** Whether `fn` is the innermost function around a span. */
  private owns(fn: SourceFunction, span: Span): boolean {
    const { outlined } = this.study(fn);
    return (outlined.nested.findLast((nested) => contains(nested, span)) ?? outlined).start === fn.start;
  }

  private study(fn: SourceFunction): Study {
    const outlined = this.outline.functions[countAtMost(this.starts, fn.start) - 1]!;
    let study = this.studies.get(outlined);
    if (!study) {
      const position = countAtMost(this.outline.directiveStarts, outlined.start);
      const readings = new FunctionReadings(this.text, outlined, this.facts, position);
      study = { outlined, readings, docNames: new Map() };
      if (this.studies.size >= STUDIES_KEPT) this.studies.delete(this.studies.keys().next().value!);
      this.studies.set(outlined, study);
    }
    return study;
  }

  private ownVariables(fn: SourceFunction): Variable[] {
    return [...this.bindings(fn).keys()].filter(({ declaration }) => this.owns(fn, declaration));
  }

  private docNames(fn: SourceFunction): DocName[] {
    const { outlined, docNames } = this.study(fn);
    if (!docNames.has(fn.start)) docNames.set(fn.start, this.readDocNames(fn, outlined));
    return docNames.get(fn.start)!;
  }

  private readDocNames(fn: SourceFunction, outlined: OutlinedFunction): DocName[] {
    const comment = docCommentAfter(this.text, { start: outlined.start - outlined.lead, end: fn.start });
    if (!comment) return [];
    const parameters = this.ownVariables(fn).filter(({ kind }) => kind === 'parameter');
    const text = this.text.slice(comment.start, comment.end);
    const names = docNamesIn(text, fn.name, new Set(parameters.map(({ name }) => name)));
    return names.map((it) => ({ ...it, start: comment.start + it.start, end: comment.start + it.end }));
  }

  private bindings(fn: SourceFunction): Map<Variable, Binding> {
    const study = this.study(fn);
    return (study.variables ??= findVariables(study.readings, study.outlined.whole));
  }

  private names(fn: SourceFunction): NewNames {
    const study = this.study(fn);
    return (study.names ??= new NewNames(study.readings));
  }

  private places(fn: SourceFunction): Map<number, Place> {
    const study = this.study(fn);
    return (study.places ??= findPlaces(study.readings));
  }
}
