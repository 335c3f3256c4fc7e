import { expect, test } from 'vitest';
import { fuzzFiles, fuzzSources } from '../support/fuzz';

test('mutated sources get an answer or a refusal', async () => expect((await fuzzSources(1500)).faults).toEqual([]));

test('mutated manifests and data files do too', async () => expect((await fuzzFiles(60)).faults).toEqual([]));
