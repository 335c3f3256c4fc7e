import { expect, test } from 'vitest';
import { BATCH, Queries } from '../../server/src/engine/attacks/queries';
import { findModel } from '../../server/src/host/models';
import { cancel, cancellable } from '../../server/src/inference/cancellation';
import { loadModel } from '../../server/src/inference/load';

test('work that is cancelled during a batch asks about no later one, and keeps the answers that it has', async () => {
  const model = await loadModel(findModel('c-defect').path);
  const asked: string[] = [];
  const watched = {
    ...model,
    predict: (texts, top) => (asked.push(...texts), cancel('job'), model.predict(texts, top)),
  };
  const texts = Array.from({ length: 3 * BATCH }, (_, at) => `int f(void) { return ${at}; }`);
  const cache = new Map();
  expect(await cancellable('job', (pause) => new Queries(watched, { pause, cache }).predict(texts))).toBeUndefined();
  expect(asked).toEqual(texts.slice(0, BATCH));

  await new Queries(watched, { cache }).predict(texts);
  expect(asked).toEqual(texts);
});
