import { mapByLength } from '../batching';
import type { Tensor, Tensors } from '../graph';
import type { Question } from '../model';
import type { Batch, TextReader } from '../reader';
import type { Encoding, Pieces } from './pieces';

/** What a graph asks of its inputs. */
export interface Shape {
  padId: number;
  /** Where the graph was exported for one length only. */
  length?: number;
  /** One at a time: where the graph allows no more, or quantises a whole batch together. */
  alone: boolean;
}

/** On a CPU a transformer gains from batches only while its rows are short. */
const LIMITS = { rows: 16, cells: 512 };

export class PieceReader implements TextReader {
  constructor(
    private readonly pieces: Pieces,
    private readonly shape: Shape,
  ) {}

  map<T>(questions: readonly Question[], score: (batch: Batch) => Promise<T[]>): Promise<T[]> {
    const encodings = questions.map((question) => this.pieces.encode([question].flat()));
    const limits = this.shape.alone ? { ...LIMITS, rows: 1 } : LIMITS;
    const lengthOf = ({ ids }: Encoding): number => this.shape.length ?? Math.max(1, ids.length);
    return mapByLength(encodings, lengthOf, limits, (rows) =>
      score({ rows, inputs: this.tensorsOf(rows, lengthOf(rows[0]!)) }),
    );
  }

  private tensorsOf(rows: Encoding[], length: number): Tensors {
    const stacked = (read: (row: Encoding) => number[], padding = 0): Tensor => {
      const data = new Int32Array(rows.length * length).fill(padding);
      rows.forEach((row, at) => data.set(read(row), at * length));
      return { data, dims: [rows.length, length] };
    };
    return {
      input_ids: stacked(({ ids }) => ids, this.shape.padId),
      attention_mask: stacked(({ ids }) => ids.map(() => 1)),
      token_type_ids: stacked(({ types }) => types),
    };
  }
}
