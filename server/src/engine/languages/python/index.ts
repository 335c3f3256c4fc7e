import { snakeCase } from '../conventions';
import type { LanguageRules } from '../language';
import { analyse } from './analysis';
import { outline } from './ast';

export const python: LanguageRules = {
  analyse,
  outline,
  stringNode: 'string',
  joinName: snakeCase,
  deadPrint: (message) => `if False: print("${message}")`,
};
