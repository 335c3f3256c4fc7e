import * as z from 'zod';
import { shortened } from '../display';
import { STRATEGIES } from '../engine/attacks/names';
import { VOCABULARIES } from '../engine/attacks/vocabulary';
import { LANGUAGE_IDS, type LanguageId } from '../engine/languages/language';

/** Enough of a wrong value to recognise it by. */
const LONGEST_VALUE = 40;

const strings = z.array(z.string()).transform((items) => items.map((item) => item.trim()).filter(Boolean));
const triggerList = z.union([strings, z.partialRecord(z.enum(LANGUAGE_IDS), strings)]);

/** One list for every language, or one for each. */
export type TriggerList = z.infer<typeof triggerList>;

/** The `misnomer` section of a client's settings. package.json describes the same ones to VS Code. */
export interface Settings {
  /** Off, the server shows nothing and runs no model. */
  enabled: boolean;
  /** A bundled model's name or a folder. An empty one means the default. */
  model: Record<LanguageId, string>;
  /** The second model of the panel. The default is the first one's twin. */
  compareWith: Record<LanguageId, string>;
  /** More models for the pickers. */
  modelFolders: string[];
  /** `size` is how many top tokens to draw from; 0 takes the model's own best. */
  strata: { vocabulary: (typeof VOCABULARIES)[number]; strategy: (typeof STRATEGIES)[number]; size: number };
  /** The user's own, in place of the paper's. */
  triggers: Record<'statements' | 'names' | 'words', TriggerList>;
}

/** Each setting is read by itself, from the first section that has it. A wrong one takes its default, and gets a sentence in `problems`. */
export function readSettings(...sections: unknown[]): { settings: Settings; problems: string[] } {
  const problems = new Set<string>();

  function complain(name: string, value: unknown, expected: string): void {
    const shown = shortened(JSON.stringify(value), LONGEST_VALUE);
    problems.add(`The setting ${name} must be ${expected}, and is ${shown}. Misnomer uses the default.`);
  }
  function valueIn(section: unknown, key: string): unknown {
    let [name, value] = ['misnomer', section];
    for (const part of key.split('.')) {
      if (value === undefined || value === null) return undefined;
      // Lua has one notation for both, so an empty table can come as a list.
      const isGroup = typeof value === 'object' && !(Array.isArray(value) && value.length > 0);
      if (!isGroup) return complain(name, value, 'an object of settings');
      [name, value] = [`${name}.${part}`, (value as Record<string, unknown>)[part]];
    }
    return value ?? undefined;
  }
  function read<T>(key: string, schema: z.ZodType<T>, expected: string, fallback: T): T {
    const value = sections.reduce((found, section) => found ?? valueIn(section, key), undefined);
    const { data, success } = schema.safeParse(value ?? fallback);
    if (!success) complain(`misnomer.${key}`, value, expected);
    return success ? data : fallback;
  }
  const oneOf = <T extends string>(key: string, values: readonly [T, ...T[]]): T =>
    read(key, z.enum(values), `one of ${values.map((value) => `"${value}"`).join(', ')}`, values[0]);
  const models = (key: string): Record<LanguageId, string> =>
    Object.fromEntries(
      LANGUAGE_IDS.map((id) => [id, read(`${key}.${id}`, z.string(), "a model's name or folder", '')]),
    ) as Record<LanguageId, string>;
  const triggers = (key: string): TriggerList =>
    read(`triggers.${key}`, triggerList, `a list of texts, or such lists under ${LANGUAGE_IDS.join(', ')}`, []);

  const settings = {
    enabled: read('enabled', z.boolean(), 'true or false', true),
    model: models('model'),
    compareWith: models('compareWith'),
    modelFolders: read('modelFolders', strings, 'a list of folders', []),
    strata: {
      vocabulary: oneOf('strata.vocabulary', VOCABULARIES),
      strategy: oneOf('strata.strategy', STRATEGIES),
      size: read('strata.size', z.int().nonnegative(), 'a whole number, 0 or more', 0),
    },
    triggers: { statements: triggers('statements'), names: triggers('names'), words: triggers('words') },
  };
  return { settings, problems: [...problems] };
}
