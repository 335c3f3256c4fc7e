import { snakeCase } from '../conventions';
import type { LanguageRules } from '../language';

export const python: LanguageRules = {
  analyse() {
    throw new Error('Not written yet.');
  },
  joinName: snakeCase,
  deadPrint: (message) => `if False: print("${message}")`,
};
