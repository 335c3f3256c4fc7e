import { snakeCase } from '../conventions';
import type { LanguageRules } from '../language';
import { describeFunction } from './functions';

export const python: LanguageRules = {
  analyse: (parsed) => ({
    functions: (within) => parsed.find(['function_definition'], within).flatMap((node) => describeFunction(node) ?? []),
    variables: () => [],
    nameRefusal: () => 'Not written yet.',
    insertionPoints: () => [],
    placeRefusal: () => 'Not written yet.',
    admit: () => ({ ok: false, reason: 'Not written yet.' }),
    rewrites: () => [],
  }),
  joinName: snakeCase,
  deadPrint: (message) => `if False: print("${message}")`,
};
