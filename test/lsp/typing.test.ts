import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Random } from '../../server/src/engine/random';
import { folderWith } from '../support/cli';
import { languageOf, serve } from './opened';
import { SHAPES, Typist } from './typist';

/** MISNOMER_SEEDS=500 makes a long run of it. */
const SEEDS = Number(process.env.MISNOMER_SEEDS ?? 6);
const MOVES = 20;

test.each(Object.entries(SHAPES))(
  'however %s is edited, no function gets a false "before", and Revert drops nothing unasked',
  { timeout: SEEDS * 20_000 },
  async (name, shape) => {
    const server = await serve({ triggers: { statements: { c: ['assert(15>=0);'] } } });
    const folder = folderWith();
    const totals = { befores: 0, unasked: 0, asked: 0 };
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = new Random(name, seed);
      const file = path.join(folder, `${seed}${name}`);
      const typist = new Typist(
        server,
        { path: file, uri: pathToFileURL(file).href, language: languageOf(name) },
        shape,
        random,
      );
      const made = [];
      for (let move = 0; move < MOVES; move++) {
        made.push(random.pick([...Object.keys(typist.moves), 'attack', 'attack', 'revert']));
        await typist.moves[made.at(-1)]()
          .then(() => typist.check())
          .catch((error) => {
            error.message = `Seed ${seed}, after ${made.join(', ')}: ${error.message}`;
            throw error;
          });
      }
      for (const key of Object.keys(totals)) totals[key] += typist.counts[key];
    }
    for (const count of Object.values(totals)) expect(count).toBeGreaterThan(0);
  },
);
