// A data set written again in its own format, with its other columns and its other rows as they were.
import { storedAs } from './bytes';
import type { Dataset } from './dataset';
import type { Change, Revision } from './formats/table';
import { labelLike } from './labels';
import { columnsToRead, type RowValues } from './rows';
import type { RowKey } from './units';

export interface RowChange {
  row: RowKey;
  /** Without these, the row is left out. */
  values?: RowValues;
}

/** The bytes to store as `out`. The changes must come in the file's order. */
export function copyOf(
  dataset: Dataset,
  out: string,
  changes: AsyncIterable<RowChange> | Iterable<RowChange>,
): AsyncIterable<Uint8Array> {
  async function* byColumn(): AsyncGenerator<Change> {
    for await (const { row, values } of changes) yield { ...row, revision: values && revisionOf(dataset, values) };
  }
  return storedAs(out, dataset.table.copy(byColumn()));
}

function revisionOf(dataset: Dataset, { code, partner, description, label }: RowValues): Revision {
  const { codeColumn, labelColumn } = columnsToRead(dataset);
  const revision: Revision = {};
  if (code !== undefined) revision[codeColumn] = () => code;
  if (partner !== undefined) revision.first = () => partner;
  if (description !== undefined) revision[dataset.descriptionColumn!] = () => description;
  if (label !== undefined) revision[labelColumn] = (old) => labelLike(old, label, dataset.labels ?? []);
  return revision;
}
