import { createHash } from 'node:crypto';
import { mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';

export interface CollectedFunction {
  id: string | number;
  text: string;
  /** Equal for functions that differ only in white space and comments. */
  fingerprint: string;
}

/** Also matches inside strings, which can only make two functions look more alike: the safe side for a test set. */
const SPACE_AND_COMMENTS = /\s+|\/\*[^]*?(?:\*\/|$)|(?:\/\/|# ).*/g;

export function collect(units: Unit[]): Promise<Batch<CollectedFunction>> {
  return mapUnits(units, (opened) =>
    opened.examples('defect').map(({ id, text }) => ({
      id,
      text,
      fingerprint: createHash('sha1').update(text.replace(SPACE_AND_COMMENTS, '')).digest('base64'),
    })),
  );
}
