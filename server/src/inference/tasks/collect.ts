import { mapUnits } from '../../datasets/examples';
import type { Batch, Unit } from '../../datasets/units';
import { digestOf } from '../../engine/digest';
import { NEXT_LIST } from '../../engine/models/prompt';

export interface CollectedFunction {
  id: string | number;
  text: string;
  /** Where `text` is a description, the code for it. */
  code?: string;
  /** Equal for functions that differ only in white space and comments. */
  fingerprint: string;
}

/** Also matches inside strings, which can only make two functions look more alike: the safe side for a test set. */
const SPACE_AND_COMMENTS = /\s+|\/\*[^]*?(?:\*\/|$)|(?:\/\/|# ).*/g;

/** CONCODE keeps methods of up to this many tokens. */
const LONGEST_CODE = 150;

export function collect(units: Unit[], described: boolean): Promise<Batch<CollectedFunction>> {
  return mapUnits(units, (opened) =>
    opened.examples(described ? 'generate' : 'defect').flatMap(({ id, text, expected }) => {
      if (!described) return { id, text, fingerprint: digestOf(text.replace(SPACE_AND_COMMENTS, '')) };
      const code = String(expected);
      if (code.split(' ').length > LONGEST_CODE) return [];
      return { id, text, code, fingerprint: digestOf(text.split(NEXT_LIST)[0] + code) };
    }),
  );
}
