// What a Hugging Face folder's own files say of its model.
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { InputError } from '../engine/errors';
import { overridesSchema, type PretrainedManifest } from '../engine/models/manifest';
import type { Decoding } from '../engine/models/pretrained/heads';
import type { TokenizerFiles } from '../engine/models/pretrained/pieces';
import { MANIFEST, namesIn, readModelJson, readOptionalJson } from './model-files';
import { innerName } from './model-paths';

export const CONFIG = 'config.json';

const id = z.int().nonnegative().nullish().catch(undefined);
const tokenIds = {
  pad_token_id: id,
  decoder_start_token_id: id,
  forced_bos_token_id: id,
  eos_token_id: z.union([z.int(), z.array(z.int())]).nullish(),
};
const configSchema = z.object({
  ...tokenIds,
  model_type: z.string().default('Hugging Face'),
  architectures: z.array(z.string()).nullish(),
  is_encoder_decoder: z.boolean().nullish(),
  id2label: z.record(z.string().regex(/^\d{1,4}$/), z.coerce.string()).nullish(),
  num_labels: z.int().positive().max(10_000).nullish(),
  problem_type: z.string().nullish(),
  max_position_embeddings: id,
  n_positions: id,
});
type Config = z.infer<typeof configSchema>;

const tokenizerSchema = z.looseObject({ truncation: z.looseObject({ direction: z.string().optional() }).nullish() });
const tokenizerConfigSchema = z.looseObject({ truncation_side: z.enum(['left', 'right']).nullish() });

/** These count positions from just after the padding token's id. */
const OFFSET_POSITIONS = /roberta|camembert|longformer|mpnet|data2vec/;
const USUAL_WINDOW = 512;

export function pretrainedManifest(folder: string): PretrainedManifest {
  const config = readModelJson(folder, CONFIG, configSchema);
  const overrides = readOptionalJson(folder, MANIFEST, overridesSchema) ?? {};
  const { window = Infinity, whitespace = 'keep', prefix = '', task, labels, graph, ...rest } = overrides;
  const limit = positionsOf(config);
  if (window > limit && window < Infinity) {
    throw new InputError(
      `${path.join(folder, MANIFEST)} sets a window of ${window}, and the model has ${limit} positions.`,
    );
  }
  const common = {
    name: path.basename(folder),
    description: `A ${config.model_type} model.`,
    ...rest,
    graph: graph === undefined ? undefined : innerName(graph, path.join(folder, MANIFEST)),
    input: { kind: 'pieces', window: window < Infinity ? window : windowOf(folder, limit), whitespace, prefix },
    guessed: task === undefined,
  } as const;
  const classifies = !config.is_encoder_decoder || config.architectures?.some((name) => /Classification/.test(name));
  const chosen = task ?? (classifies ? 'defect' : 'summarize');
  if (chosen === 'generate' || chosen === 'summarize') return { ...common, task: chosen };
  if (config.problem_type === 'regression') {
    throw new InputError(
      `${path.join(folder, CONFIG)} describes a regression model, whose scores are not probabilities. Misnomer needs a ` +
        'classifier. If the scores really are logits, remove "problem_type" from that file.',
    );
  }
  return { ...common, task: chosen, labels: labels ?? labelsOf(config) };
}

function positionsOf({ max_position_embeddings, n_positions, model_type, pad_token_id }: Config): number {
  // T5's positions are relative, so its figure is no limit.
  const positions = max_position_embeddings ?? (/t5/.test(model_type) ? undefined : n_positions) ?? Infinity;
  return positions - (OFFSET_POSITIONS.test(model_type) ? (pad_token_id ?? 1) + 1 : 0);
}

function windowOf(folder: string, positions: number): number {
  const schema = z.object({ model_max_length: z.number().min(8).max(1e6).optional().catch(undefined) });
  const stated = readOptionalJson(folder, 'tokenizer_config.json', schema)?.model_max_length;
  const window = Math.min(stated ?? Infinity, positions);
  return window < Infinity ? Math.floor(window) : USUAL_WINDOW;
}

/** One label stands for a sigmoid's output, and so for two answers. */
function labelsOf({ id2label, num_labels }: Config): string[] {
  const named = Object.values(id2label ?? {});
  if (named.length === 1 && named[0] !== 'LABEL_0') return [`not ${named[0]}`, named[0]!];
  return named.length > 1 ? named : Array.from({ length: Math.max(2, num_labels ?? 2) }, (_, at) => `LABEL_${at}`);
}

export function isMultiLabel(folder: string): boolean {
  return readModelJson(folder, CONFIG, configSchema).problem_type === 'multi_label_classification';
}

export function readTokenizerFiles(folder: string): TokenizerFiles {
  if (!existsSync(path.join(folder, 'tokenizer.json'))) {
    throw new InputError(`${folder} has no tokenizer.json. Save the tokenizer there with save_pretrained.`);
  }
  return {
    tokenizer: readModelJson(folder, 'tokenizer.json', tokenizerSchema),
    config: readOptionalJson(folder, 'tokenizer_config.json', tokenizerConfigSchema) ?? {},
  };
}

export function readSpecialIds(folder: string, maxLength = 128): Decoding & { padId: number } {
  const own = readModelJson(folder, CONFIG, configSchema);
  const generation = readOptionalJson(folder, 'generation_config.json', z.object(tokenIds));
  const of = <Key extends keyof typeof tokenIds>(key: Key): Config[Key] =>
    (generation?.[key] ?? own[key]) as Config[Key];
  const ends = [of('eos_token_id') ?? []].flat();
  const start = [of('decoder_start_token_id') ?? ends[0] ?? 0, of('forced_bos_token_id') ?? []].flat();
  return { start, ends, maxLength, padId: own.pad_token_id ?? 0 };
}

/** The graph that reads the text: `stem.onnx` if there is one, or else a quantised or half-precision form of it. */
function findGraph(folder: string, stems: string[]): string | undefined {
  const files = [...namesIn(folder, '.'), ...namesIn(folder, 'onnx')].sort();
  const patterns = ['', '_fp16', '_\\w+'].flatMap((form) => stems.map((stem) => `(^|/)${stem}${form}\\.onnx$`));
  return patterns.flatMap((pattern) => files.filter((file) => new RegExp(pattern).test(file)))[0];
}

export function mainGraphOf(folder: string, { graph }: PretrainedManifest): string {
  const found = graph ?? findGraph(folder, ['encoder_model', 'model']);
  if (found) return found;
  throw new InputError(`${folder} has no model.onnx or onnx/model.onnx. Convert its weights with \`misnomer import\`.`);
}

/** For Optimum's separate encoder and decoder: the one that is named as the encoder is, or else any. */
export function decoderGraphOf(folder: string, encoder: string): string | undefined {
  const twin = encoder.replace('encoder_model', 'decoder_model');
  return twin !== encoder && existsSync(path.join(folder, twin)) ? twin : findGraph(folder, ['decoder_model']);
}
