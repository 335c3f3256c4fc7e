import { camelCase } from '../conventions';
import type { LanguageRules } from '../language';
import { JavaAnalysis } from './analysis';
import { outline } from './ast';
import { documented } from './concode';

export const java: LanguageRules = {
  analyse: (parsed, parse, surroundings) => new JavaAnalysis(parsed, parse, surroundings),
  outline,
  documented,
  stringNode: 'string_literal',
  joinName: camelCase,
  deadPrint: (message) => `if (false) System.out.println("${message}");`,
};
