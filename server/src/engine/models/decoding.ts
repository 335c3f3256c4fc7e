import { type Graph, ids, padded, rowOf, rowsOf, type Tensor } from './graph';
import { END_ID, UNKNOWN_ID } from './vocabulary';

/** What an encoder hands to its decoder: what to attend to, which cells of that are real, and the first state. */
export type Encoded = Record<'memory' | 'mask' | 'state', Tensor>;
export type Decoder = Graph<'log_probabilities' | 'next_state'>;

export interface Sequence {
  ids: number[];
  logProbability: number;
}

/** An unfinished sequence for the batch's row `owner`. */
interface Hypothesis extends Sequence {
  owner: number;
  state: Tensor['data'];
}

export interface Search {
  beam: number;
  maxLength: number;
  /** Added to a sequence's log probability for each token, for ranking only. Without it a beam favours short answers. */
  bonus: number;
}

/** The likeliest sequences for each row, best first. With a beam of 1 it is greedy. None is empty or holds `<unk>`. */
export async function beamSearch(
  decoder: Decoder,
  encoded: Encoded,
  { beam, maxLength, bonus }: Search,
): Promise<Sequence[][]> {
  const merit = ({ ids, logProbability }: Sequence): number => logProbability + bonus * ids.length;
  const keepBest = <T extends Sequence>(sequences: T[]): T[] => {
    sequences.sort((a, b) => merit(b) - merit(a)).splice(beam);
    return sequences;
  };
  let live = startOf(encoded);
  const finished = live.map((): Sequence[] => []);
  for (let length = 0; live.length > 0; length++) {
    const { log_probabilities, next_state } = await step(decoder, encoded, live);
    const extended = finished.map((): Hypothesis[] => []);
    const rows = rowsOf(log_probabilities, live.length);
    live.forEach(({ owner, ids, logProbability }, row) => {
      const scores = rows[row]!;
      const best = length === maxLength ? [] : largest(scores, beam, worn(ids));
      // Ending competes with the words like any of them. Otherwise the shortest sequences would always win.
      const ends = length > 0 && (best.length === 0 || scores[END_ID]! >= scores[best.at(-1)!]! + bonus);
      if (ends) finished[owner]!.push({ ids, logProbability: logProbability + scores[END_ID]! });
      const state = rowOf(next_state, row);
      for (const id of ends ? best.slice(0, -1) : best) {
        extended[owner]!.push({ owner, state, ids: [...ids, id], logProbability: logProbability + scores[id]! });
      }
    });
    live = extended.flatMap((hypotheses, owner) => {
      const last = keepBest(finished[owner]!)[beam - 1];
      return keepBest(hypotheses).filter((hypothesis) => !last || merit(hypothesis) > merit(last));
    });
  }
  return finished;
}

/** The log probability that each row gives to exactly this sequence. */
export async function scoreSequence(decoder: Decoder, encoded: Encoded, wanted: number[]): Promise<number[]> {
  let live = startOf(encoded);
  for (const id of [...wanted, END_ID]) {
    const { log_probabilities, next_state } = await step(decoder, encoded, live);
    const known = id < log_probabilities.dims[1]! ? id : UNKNOWN_ID;
    live = live.map(({ owner, logProbability }, row) => ({
      owner,
      ids: [known],
      state: rowOf(next_state, row),
      logProbability: logProbability + (known === UNKNOWN_ID ? -Infinity : rowOf(log_probabilities, row)[known]!),
    }));
  }
  return live.map(({ logProbability }) => logProbability);
}

function startOf({ state }: Encoded): Hypothesis[] {
  return Array.from({ length: state.dims[0]! }, (_, owner) => ({
    owner,
    ids: [],
    logProbability: 0,
    state: rowOf(state, owner),
  }));
}

function step(decoder: Decoder, { memory, mask }: Encoded, live: Hypothesis[]): ReturnType<Decoder> {
  const width = live[0]!.state.length;
  const state = new Float32Array(live.length * width);
  live.forEach((hypothesis, row) => state.set(hypothesis.state, row * width));
  const column = (read: (hypothesis: Hypothesis, row: number) => number): Tensor => ids(live.map(read), live.length);
  const tables = Array.from({ length: memory.dims[0]! }, (): number[] => []);
  const places = live.map(({ owner }, row) => tables[owner]!.push(row) - 1);
  // The hypotheses of one row attend to its memory together, so that the memory is never copied.
  const seating = padded(tables);
  return decoder({
    memory,
    mask,
    seating,
    seats: column(({ owner }, row) => owner * seating.dims[1]! + places[row]!),
    // `<end>` also starts a sequence.
    previous: column(({ ids }) => ids.at(-1) ?? END_ID),
    last_state: { data: state, dims: [live.length, width] },
  });
}

/** Small decoders fall into loops, so no run of this many tokens may be written more than this often. */
const [RUN, REPEATS] = [4, 2];

function worn(ids: number[]): number[] {
  const tail = ids.slice(1 - RUN);
  const followers = ids.filter((_, at) => at >= RUN - 1 && tail.every((id, back) => ids[at - RUN + 1 + back] === id));
  return followers.filter((id) => followers.filter((other) => other === id).length >= REPEATS);
}

/** The ids of the `count` best ordinary tokens. */
function largest(scores: Tensor['data'], count: number, barred: number[]): number[] {
  const best: number[] = [];
  let bar = -Infinity;
  for (let id = END_ID + 1; id < scores.length; id++) {
    if (scores[id]! <= bar || barred.includes(id)) continue;
    best.push(id);
    best.sort((a, b) => scores[b]! - scores[a]!).splice(count);
    if (best.length === count) bar = scores[best[count - 1]!]!;
  }
  return best;
}
