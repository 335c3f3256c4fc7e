import { camelCase } from '../conventions';
import type { LanguageRules } from '../language';

export const java: LanguageRules = {
  analyse() {
    throw new Error('Not written yet.');
  },
  joinName: camelCase,
  deadPrint: (message) => `if (false) System.out.println("${message}");`,
};
