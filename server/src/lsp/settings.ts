import * as z from 'zod';
import { STRATEGIES } from '../engine/attacks/names';
import { VOCABULARIES } from '../engine/attacks/vocabulary';
import { LANGUAGE_IDS } from '../engine/languages/language';

/** A bundled model's name or a folder, for each language. An empty one means the default. */
const perLanguage = z.partialRecord(z.enum(LANGUAGE_IDS), z.string()).default({});

const list = z.array(z.string().trim().min(1)).default([]);

/** The `misnomer` section of a client's settings. package.json describes the same ones to VS Code. */
export const settingsSchema = z.object({
  /** Off, the server shows nothing and runs no model. */
  enabled: z.boolean().default(true),
  model: perLanguage,
  /** The second model of the panel. The default is the first one's twin. */
  compareWith: perLanguage,
  /** More models for the pickers. */
  modelFolders: z.array(z.string()).default([]),
  strata: z
    .object({
      vocabulary: z.enum(VOCABULARIES).default('norm'),
      strategy: z.enum(STRATEGIES).default('5-same'),
      /** How many top tokens to draw from; 0 takes the model's own best. */
      size: z.int().nonnegative().default(0),
    })
    .prefault({}),
  /** The user's own, in place of the paper's. */
  triggers: z.object({ statements: list, names: list, words: list }).prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;
