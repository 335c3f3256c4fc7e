import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../engine/errors';
import { classifier, type Verdict } from '../engine/models/classifier';
import { rowsOf, type Tensors } from '../engine/models/graph';
import type { PretrainedManifest } from '../engine/models/manifest';
import type { Question, Scorer } from '../engine/models/model';
import { siamese } from '../engine/models/pairs';
import { type Encoder, generator, probabilitiesOf } from '../engine/models/pretrained/heads';
import { Pieces, type TokenizerFiles } from '../engine/models/pretrained/pieces';
import { PieceReader } from '../engine/models/pretrained/reader';
import { decoderGraphOf, isMultiLabel, mainGraphOf, readSpecialIds } from '../host/hugging-face';
import { HEAD_GRAPH, readModelFile } from '../host/model-files';
import { openGraph, openSession, type Session } from './session';

const TEXT_INPUTS = /^(input_ids|attention_mask|token_type_ids)$/;
const DECODER_INPUTS =
  /^(input_ids|encoder_hidden_states|encoder_attention_mask|use_cache_branch|past_key_values\..+)$/;

export function loadPieces(folder: string, files: TokenizerFiles, { input }: PretrainedManifest): Pieces {
  try {
    return new Pieces(files, input);
  } catch (error) {
    throw new InputError(`${path.join(folder, 'tokenizer.json')} is not a usable tokenizer (${messageOf(error)}).`);
  }
}

/** Opens the graphs of a Hugging Face folder. */
export async function loadPretrained(
  folder: string,
  manifest: PretrainedManifest,
  files: TokenizerFiles,
): Promise<Scorer> {
  const file = mainGraphOf(folder, manifest);
  const session = await openSession(folder, file);
  const { padId, ...decoding } = readSpecialIds(folder, manifest.maxLength);
  const writes = !('labels' in manifest);
  requireInputs(session, writes ? /^(input_ids|attention_mask|decoder_input_ids)$/ : TEXT_INPUTS);

  const [rows, width] = session.inputs.find(({ name }) => name === 'input_ids')!.shape;
  const length = typeof width === 'number' && width > 0 ? width : undefined;
  const window = Math.min(manifest.input.window, length ?? Infinity);
  const pieces = loadPieces(folder, files, { ...manifest, input: { ...manifest.input, window } });
  const masks = session.inputs.some(({ name }) => name === 'attention_mask');
  // Dynamic quantisation scales by the largest value in a batch, so a text's score would depend on its neighbours.
  const alone = writes || rows === 1 || !masks || readModelFile(folder, file).includes('DynamicQuantize');
  const reader = new PieceReader(pieces, { padId, length, alone });

  if (!('labels' in manifest)) return generator(reader, pieces, await encoderOf(session, folder, file), decoding);
  if (session.outputs.includes('vectors') && existsSync(path.join(folder, HEAD_GRAPH))) {
    const head = await openGraph(folder, HEAD_GRAPH, ['probabilities']);
    return classifier(
      manifest.labels,
      siamese(reader, (inputs) => session.run(inputs, ['vectors']), head),
    );
  }
  const output = session.outputs.find((name) => /logit|prob/i.test(name)) ?? (manifest.output && session.outputs[0]);
  if (!output) {
    throw new InputError(
      `${session.source} gives ${session.outputs.join(', ')}, and no "logits". Export it with its classification ` +
        'head, or set "output" in misnomer.json to say what its first output holds.',
    );
  }
  const multiLabel = isMultiLabel(folder);
  const areLogits = manifest.output ? manifest.output === 'logits' : /logit/i.test(output);
  const judge = (questions: readonly Question[]): Promise<Verdict[]> =>
    reader.map(questions, async ({ inputs, rows }) => {
      const scores = (await session.run(inputs, [output]))[output]!;
      return rowsOf(scores, rows.length).map((row, at) => ({
        probabilities: probabilitiesOf(row, areLogits, multiLabel),
        // A lone sigmoid becomes two answers that exclude each other.
        multiLabel: multiLabel && row.length > 1,
        seen: rows[at]!.seen,
      }));
    });
  return classifier(manifest.labels, judge);
}

function requireInputs({ source, inputs }: Session, known: RegExp): void {
  const strange = inputs.find(({ name }) => !known.test(name));
  if (!strange && inputs.some(({ name }) => name === 'input_ids')) return;
  const problem = strange ? `has an input, "${strange.name}", that Misnomer can't fill` : 'has no input "input_ids"';
  throw new InputError(
    `${source} ${problem}. Export it with input_ids and attention_mask, or use \`misnomer import\`.`,
  );
}

/** For one graph that does it all, or for Optimum's separate encoder and decoder. */
async function encoderOf(session: Session, folder: string, file: string): Promise<Encoder> {
  if (session.inputs.some(({ name }) => name === 'decoder_input_ids')) {
    return (inputs) =>
      Promise.resolve(
        async (written) => (await session.run({ ...inputs, decoder_input_ids: written }, ['logits'])).logits,
      );
  }
  const found = decoderGraphOf(folder, file);
  if (!found) throw new InputError(`${folder} has an encoder and no decoder_model.onnx. Export both.`);
  const decoder = await openSession(folder, found);
  requireInputs(decoder, DECODER_INPUTS);
  // A merged decoder is run without its cache, which still has to be given.
  const unused: Tensors = { use_cache_branch: { data: new Int32Array(1), dims: [1] } };
  for (const { name, shape } of decoder.inputs.filter(({ name }) => name.startsWith('past_'))) {
    unused[name] = { data: new Float32Array(), dims: [1, Number(shape[1]), 0, Number(shape[3])] };
  }
  return async (inputs) => {
    const [states] = Object.values(await session.run(inputs, session.outputs.slice(0, 1)));
    const memory = { ...unused, encoder_hidden_states: states!, encoder_attention_mask: inputs.attention_mask! };
    return async (written) => (await decoder.run({ ...memory, input_ids: written }, ['logits'])).logits;
  };
}
