import * as z from 'zod';
import { LANGUAGE_IDS, type LanguageId } from '../languages/language';

const count = z.int().positive();

const features = z.discriminatedUnion('kind', [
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

const about = {
  formatVersion: z.literal(1).describe("The version of this file's format."),
  name: z.string().min(1).describe('What pickers and reports call the model.'),
  description: z.string(),
  language: z.enum(LANGUAGE_IDS).describe('The one language that the model reads.'),
  embedding: z.string().describe('The tensor of the graph that holds one row for each token.'),
  twin: z.string().optional().describe('The bundled model to show beside this one.'),
  backdoor: z.object({ attack: z.string(), rate: z.number() }).optional().describe('One that was planted on purpose.'),
  strata: z.object({ norm: count, frequency: count }).optional().describe("The best sizes of STRATA's vocabularies."),
};
const labels = z.array(z.string()).min(2).describe('In the order of their indexes.');

/** The `misnomer.json` of a model that `training/` made. */
export const trainedSchema = z.discriminatedUnion('task', [
  z.object({ ...about, input: features, task: z.enum(['names', 'generate']), outputs: count.optional() }),
  z.object({ ...about, input: features, task: z.enum(['defect', 'clone']), labels }),
]);

const pieces = {
  window: z.int().min(8).describe('Tokens read, special ones included. The model never sees the rest.'),
  whitespace: z.enum(['keep', 'collapse']).describe('"collapse" turns each run of white space into one space.'),
  prefix: z.string().describe('Text put before every input, such as "summarize: ".'),
};

/** The optional `misnomer.json` of a Hugging Face folder. Each field overrides what the folder's own files say. */
export const overridesSchema = z
  .strictObject({
    $schema: z.string(),
    ...about,
    ...pieces,
    task: z
      .enum(['defect', 'clone', 'generate', 'summarize'])
      .describe('Labels a function, labels a pair, writes code for a description, or writes text for a function.'),
    labels,
    graph: z.string().describe('The ONNX file to run, such as "onnx/model_quantized.onnx".'),
    output: z.enum(['logits', 'probabilities']).describe("What a classifier's first output holds."),
    maxLength: count.describe('Tokens that a generator writes at most.'),
  })
  .partial();

export type TrainedManifest = z.infer<typeof trainedSchema>;
export type Overrides = z.infer<typeof overridesSchema>;

/** Text that the model's own tokenizer splits. */
export type PiecesInput = { kind: 'pieces' } & z.infer<z.ZodObject<typeof pieces>>;

export type PretrainedManifest = Omit<Overrides, keyof typeof pieces | 'task' | 'labels'> & {
  name: string;
  description: string;
  /** Without one, it reads whatever it is given. */
  language?: LanguageId;
  input: PiecesInput;
  /** Nothing in the folder says what its texts are, so it takes those of any data set. */
  guessed: boolean;
} & ({ task: 'defect' | 'clone'; labels: string[] } | { task: 'generate' | 'summarize' });

export type Manifest = TrainedManifest | PretrainedManifest;
export type FeatureInput = TrainedManifest['input'];
export type Task = Manifest['task'];
export const TRAINED_TASKS = ['names', 'defect', 'clone', 'generate'] as const;

export function isPretrained(manifest: Manifest): manifest is PretrainedManifest {
  return manifest.input.kind === 'pieces';
}

export function manifestJsonSchema(): object {
  return z.toJSONSchema(z.union([overridesSchema, trainedSchema]), { target: 'draft-7', io: 'input' });
}
