import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { create, toBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema, TensorProto_DataType } from 'onnx-buf';
import { expect, test } from 'vitest';
import { tool } from '../editor/tools';
import { folderWith } from '../support/cli';
import { ROOT } from '../support/data';

/** A graph that gives back its float16 input. */
function halfPrecisionGraph(): Uint8Array {
  const type = { value: { case: 'tensorType', value: { elemType: TensorProto_DataType.FLOAT16 } } } as const;
  const graph = {
    name: 'identity',
    node: [{ opType: 'Identity', input: ['x'], output: ['y'] }],
    input: [{ name: 'x', type }],
    output: [{ name: 'y', type }],
  };
  return toBinary(
    ModelProtoSchema,
    create(ModelProtoSchema, { irVersion: 8n, opsetImport: [{ version: 17n }], graph }),
  );
}

test("a float16 graph runs where V8 has Float16Array and Node.js doesn't know it, as on Electron", () => {
  const folder = folderWith({ 'model.onnx': halfPrecisionGraph() });
  const script = `
    require('./server/src/inference/session.ts')
      .openSession(process.argv[1], 'model.onnx')
      .then((session) => session.run({ x: { data: Float32Array.of(0.5, 2), dims: [2] } }, ['y']))
      .then(({ y }) => console.log(y.data.join()));
  `;
  const node22 = path.join(tool('CODE_SERVER'), 'bin', 'node');
  const flags = ['--js-float16array', '--require', 'tsx/cjs', '--eval', script, folder];
  expect(execFileSync(node22, flags, { cwd: ROOT, encoding: 'utf8' })).toBe('0.5,2\n');
});
