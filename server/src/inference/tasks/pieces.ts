import { mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import { InputError } from '../../engine/errors';
import { isPretrained } from '../../engine/models/manifest';
import type { Question } from '../../engine/models/model';
import type { Pieces } from '../../engine/models/pretrained/pieces';
import { readTokenizerFiles } from '../../host/hugging-face';
import { findModel } from '../../host/models';
import { loadPieces } from '../pretrained';

const loaded = new Map<string, Pieces>();

function piecesOf(folder: string): Pieces {
  if (!loaded.has(folder)) {
    const { manifest } = findModel(folder);
    if (!isPretrained(manifest))
      throw new InputError(`${manifest.name} has the frequencies of its training data already.`);
    loaded.set(folder, loadPieces(folder, readTokenizerFiles(folder), manifest));
  }
  return loaded.get(folder)!;
}

/** What a pretrained model is fed for each question. */
export function tokenIds(folder: string, questions: Question[]): number[][] {
  return questions.map((question) => piecesOf(folder).encode([question].flat()).ids);
}

/** How often each of a pretrained model's tokens occurs in the units, by id. */
export async function countPieces(folder: string, units: Unit[]): Promise<Batch<Map<number, number>>> {
  const pieces = piecesOf(folder);
  const counts = new Map<number, number>();
  const { skips } = await mapUnits(units, (opened) => {
    for (const { text } of opened.examples('defect')) {
      for (const id of pieces.read(text, Infinity).ids) counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    return [];
  });
  return { results: [counts], skips };
}
