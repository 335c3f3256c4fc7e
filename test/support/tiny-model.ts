// A Hugging Face folder whose answers can be worked out by hand: each logit is a sum over the words in the window.
import { create, toBinary } from '@bufbuild/protobuf';
import { type ModelProto, ModelProtoSchema, type TensorProto, TensorProto_DataType, TensorProtoSchema } from 'onnx-buf';

const { FLOAT, INT64 } = TensorProto_DataType;

export const LABELS = ['low', 'middle', 'high'];
const LOGITS = {
  '[UNK]': [0, 0, 0],
  low: [2, 0, 0],
  middle: [0, 2, 0],
  high: [0, 0, 2],
  spoil: [0, 0, 0],
};

export const bytesOf = (model: ModelProto) => toBinary(ModelProtoSchema, model);

/** A `fault` shows on the word `spoil`, as NaN or as an error of ONNX Runtime, or on any text as a wrong shape. */
export function tinyGraph(fault?: 'nan' | 'error' | 'shape'): ModelProto {
  const type = (elemType: number) => ({ value: { case: 'tensorType', value: { elemType } } }) as const;
  const rows = Object.values(LOGITS);
  if (fault === 'nan') rows.splice(-1, 1, [NaN, NaN, NaN]);
  if (fault === 'error') rows.pop();
  const table = new Uint8Array(Float32Array.from(rows.flat()).buffer);
  const graph = {
    name: 'tiny',
    initializer: [
      { name: 'table', dataType: FLOAT, dims: [BigInt(rows.length), 3n], rawData: table },
      { name: 'axis', dataType: INT64, dims: [1n], int64Data: [1n] },
    ],
    node: [
      { opType: 'Gather', input: ['table', 'input_ids'], output: ['rows'] },
      {
        opType: 'ReduceSum',
        input: ['rows', 'axis'],
        output: ['sums'],
        attribute: [{ name: 'keepdims', type: 2, i: 0n }],
      },
      { opType: 'Identity', input: [fault === 'shape' ? 'rows' : 'sums'], output: ['logits'] },
    ],
    input: [{ name: 'input_ids', type: type(INT64) }],
    output: [{ name: 'logits', type: type(FLOAT) }],
  };
  return create(ModelProtoSchema, { irVersion: 8n, opsetImport: [{ version: 17n }], graph });
}

/** Moves a tensor's bytes out of its graph, and gives them. */
export function moveOut(tensor: TensorProto, location: string): Uint8Array {
  const { rawData } = tensor;
  const { externalData } = create(TensorProtoSchema, { externalData: [{ key: 'location', value: location }] });
  Object.assign(tensor, { externalData, dataLocation: 1, rawData: new Uint8Array() });
  return rawData;
}

/** The files of the model, for `folderWith`, within the folder `m`. */
export function tinyModel({ config = {}, tokenizerConfig = {}, graph = tinyGraph(), graphName = 'model.onnx' } = {}) {
  const tokenizer = {
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      vocab: Object.fromEntries(Object.keys(LOGITS).map((word, id) => [word, id])),
    },
  };
  return {
    'm/config.json': JSON.stringify({ id2label: { ...LABELS }, ...config }),
    'm/tokenizer.json': JSON.stringify(tokenizer),
    'm/tokenizer_config.json': JSON.stringify(tokenizerConfig),
    [`m/${graphName}`]: bytesOf(graph),
  };
}

/** A row whose function makes the model give the label `word`. */
export const rowSaying = (word: string, target = 0) => ({
  func: `int f(int x) {\n  x++;\n  return ${word}(x);\n}`,
  target,
});
