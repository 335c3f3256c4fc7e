import { camelCase } from '../conventions';
import type { LanguageRules } from '../language';
import { JavaAnalysis } from './analysis';
import { outline } from './ast';

export const java: LanguageRules = {
  analyse: (parsed, parse, surroundings) => new JavaAnalysis(parsed, parse, surroundings),
  outline,
  joinName: camelCase,
  deadPrint: (message) => `if (false) System.out.println("${message}");`,
};
