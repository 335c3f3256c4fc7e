import { LRUCache } from 'lru-cache';
import type { ParsedText } from '../../syntax/tree';
import type { Analysis, Parse, SourceFunction, Surroundings, Variable } from '../language';
import { admit } from './admit';
import { FileFacts } from './file-facts';
import { type Step, stepsOf } from './flow';
import { findFunctions } from './functions';
import { harmRefusal } from './harm';
import { insertionPoints, placeRefusal } from './points';
import { rewrites } from './rewrites';
import type { Scope } from './scopes';
import { readUnit, type Unit, unitRootAt } from './unit';
import { describeVariable, renameRefusal } from './variables';

interface Studied {
  unit: Unit;
  scope: Scope;
  variables?: Variable[];
  /** By where they start, in source order. */
  steps?: Map<number, Step>;
}

/** Bounds the copied trees that are kept while a large file is read from end to end. */
const FUNCTIONS_KEPT = 64;

const factsOf = new WeakMap<Analysis, FileFacts>();

export function analyse(parsed: ParsedText, parse: Parse, _: Surroundings, previous?: Analysis): Analysis {
  const file = new FileFacts(parsed, previous && factsOf.get(previous));
  const studied = new LRUCache<number, Studied>({ max: FUNCTIONS_KEPT });
  let latest: { start: number; unit: Unit } | undefined;

  function study(fn: SourceFunction): Studied {
    let found = studied.get(fn.start);
    if (!found) {
      const root = unitRootAt(parsed, fn.nameSpan);
      const start = root.node.startIndex;
      if (latest?.start !== start) latest = { start, unit: readUnit(parsed, root, file) };
      // A def inside broken syntax is no part of the function around it, and is read alone.
      const unit = latest.unit.functions.has(fn.start)
        ? latest.unit
        : readUnit(parsed, unitRootAt(parsed, fn.nameSpan, 'findLastIndex'), file);
      found = { unit, scope: unit.functions.get(fn.start)! };
      studied.set(fn.start, found);
    }
    return found;
  }

  function steps(fn: SourceFunction): Map<number, Step> {
    const found = study(fn);
    return (found.steps ??= new Map(stepsOf(found.scope.node, parsed.text).map((step) => [step.node.start, step])));
  }

  const analysis: Analysis = {
    functions: (within) => findFunctions(parsed, within),
    variables(fn) {
      const found = study(fn);
      return (found.variables ??= found.unit.locals.get(fn.start)!.map((local) => describeVariable(found.unit, local)));
    },
    nameRefusal(fn, { declaration }, name) {
      const { unit } = study(fn);
      return renameRefusal(unit, unit.mentionAt.get(declaration.start)!.binding!, name);
    },
    insertionPoints: (fn) => insertionPoints(study(fn).unit, [...steps(fn).values()]),
    placeRefusal: (fn, offset) => placeRefusal(study(fn).unit, steps(fn).get(offset)),
    admit: (fn, { offset }, statement) =>
      admit(study(fn).unit, study(fn).scope, steps(fn).get(offset)!, statement, parse),
    harmRefusal: (_fn, _point, statement) => harmRefusal(statement, parse),
    rewrites: (fn, kind) => rewrites(study(fn).unit, study(fn).scope, [...steps(fn).values()], kind),
  };
  factsOf.set(analysis, file);
  return analysis;
}
