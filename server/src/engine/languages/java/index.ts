import { camelCase } from '../conventions';
import type { LanguageRules } from '../language';
import { outline } from './ast';
import { findFunctions } from './functions';

export const java: LanguageRules = {
  analyse: (parsed) => ({
    functions: (within) => findFunctions(parsed, within),
    variables: () => [],
    nameRefusal: () => 'Not written yet.',
    insertionPoints: () => [],
    placeRefusal: () => 'Not written yet.',
    admit: () => ({ ok: false, reason: 'Not written yet.' }),
    rewrites: () => [],
  }),
  outline,
  joinName: camelCase,
  deadPrint: (message) => `if (false) System.out.println("${message}");`,
};
