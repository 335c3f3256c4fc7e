import { snakeCase } from '../conventions';
import type { LanguageRules } from '../language';
import { CAnalysis } from './analysis';
import { HEADERS_TO_BRING } from './standard-names';

export const c: LanguageRules = {
  analyse: (parsed, parse, surroundings, previous) =>
    new CAnalysis(parsed, parse, surroundings, previous instanceof CAnalysis ? previous : undefined),
  stringNode: 'string_literal',
  namesBroughtBy: (line) => [...(HEADERS_TO_BRING.find(({ header }) => line.includes(`<${header}>`))?.takes ?? [])],
  joinName: snakeCase,
  deadPrint: (message) => `if (0) printf("${message}");`,
};
