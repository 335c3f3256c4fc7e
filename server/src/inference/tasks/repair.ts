import { findModel } from '../../host/models';
import { readTokenTable } from '../load';
import { withRowsReplaced } from '../repair';

/** The bytes of a graph that reads these tokens as it reads an unknown one. */
export async function neutralise(path: string, tokens: string[]): Promise<Uint8Array> {
  const folder = findModel(path);
  const table = await readTokenTable(folder);
  const ids = [...table.tokens.keys()].filter((id) => tokens.includes(table.tokens[id]!));
  const unknown = table.tokens.findIndex((token) => /^(<unk>|\[UNK\])$/.test(token));
  return withRowsReplaced(folder, ids, Math.max(0, unknown));
}
