import { snakeCase } from '../conventions';
import type { LanguageRules } from '../language';
import { CAnalysis } from './analysis';
import { usesOf } from './includes';

export const c: LanguageRules = {
  analyse: (parsed, parse, surroundings, previous) =>
    new CAnalysis(parsed, parse, surroundings, previous instanceof CAnalysis ? previous : undefined),
  stringNode: 'string_literal',
  usesOf,
  joinName: snakeCase,
  deadPrint: (message) => `if (0) printf("${message}");`,
};
