import { snakeCase } from '../conventions';
import type { LanguageRules } from '../language';

export const c: LanguageRules = {
  analyse() {
    throw new Error('Not written yet.');
  },
  joinName: snakeCase,
  deadPrint: (message) => `if (0) printf("${message}");`,
};
