import * as z from 'zod';
import { LANGUAGE_IDS } from '../languages/language';

const count = z.int().positive();

const input = z.discriminatedUnion('kind', [
  z.object({
    /** code2seq's bag of syntax-tree paths between pairs of leaves. */
    kind: z.literal('paths'),
    /** Paths kept from one function. */
    contexts: count,
  }),
  z.object({
    /** The function's tokens in order, with names split into subtokens. */
    kind: z.literal('subtokens'),
    /** Tokens read; the model never sees the rest. */
    window: count,
  }),
  z.object({
    /** A description in CONCODE's layout, split into pieces that keep their case. */
    kind: z.literal('words'),
    window: count,
  }),
]);

const common = {
  formatVersion: z.literal(1),
  name: z.string().min(1),
  description: z.string(),
  language: z.enum(LANGUAGE_IDS),
  input,
  /** The tensor of the graph that holds one row for each token of the vocabulary. */
  embedding: z.string(),
  /** The clean model that a trojaned or hardened one should be compared with. */
  twin: z.string().optional(),
  /** The backdoor that was planted on purpose. */
  backdoor: z.object({ attack: z.string(), rate: z.number() }).optional(),
  /** The size of STRATA's vocabularies that worked best on validation data. */
  strata: z.object({ norm: count, frequency: count }).optional(),
};

/** `misnomer.json`, which makes a folder a model. */
export const manifestSchema = z.discriminatedUnion('task', [
  z.object({ ...common, task: z.literal('names') }),
  z.object({ ...common, task: z.literal('defect'), labels: z.array(z.string()).min(2) }),
  z.object({ ...common, task: z.literal('clone'), labels: z.array(z.string()).min(2) }),
  z.object({ ...common, task: z.literal('generate') }),
]);

export type Manifest = z.infer<typeof manifestSchema>;
export type ModelInput = Manifest['input'];
export type Task = Manifest['task'];
export const TASKS = manifestSchema.options.map((option) => option.shape.task.value);
