import { LRUCache } from 'lru-cache';
import { applyEdits, type TextEdit } from '../engine/syntax/edits';
import type { Change } from '../protocol';

/** Far more than the menu and the panel offer for one version of a file. */
const MOST_OFFERS = 1024;

interface Offer {
  /** The text that the edits refer to. */
  text: string;
  edits: TextEdit[];
  change: Change;
  /** How many more times the document may change before this can't be what changed it. */
  patience: number;
}

/**
 * The changes that we have offered for one document. A client makes a code action's edit without telling us, so we
 * know it by the text that it gives.
 */
export class Offers {
  /** The last revision that a change has been sent to the client for. Any other change for it comes too late. */
  claimed: number | undefined;
  /** What has been done or is under way, and so is not done again by a second click. */
  readonly done = new Set<string>();
  /** The same edits are offered again with each menu. */
  private readonly open = new LRUCache<string, Offer>({ max: MOST_OFFERS });

  add(text: string, edits: TextEdit[], change: Change): void {
    // Some clients report each edit of a change by itself.
    this.open.set(keyOf(change), { text, edits, change, patience: edits.length });
  }

  /** Call it for each new text. It gives the offer that led there, if one did. */
  taken(text: string): Offer | undefined {
    const offer = this.open.find((it) => lengthAfter(it) === text.length && applyEdits(it.text, it.edits) === text);
    for (const [key, it] of [...this.open]) if (offer || --it.patience === 0) this.open.delete(key);
    if (offer) this.done.add(keyOf(offer.change));
    return offer;
  }
}

export function keyOf({ revision, edits }: Change): string {
  return JSON.stringify([
    revision,
    edits.map(({ range: { start }, newText }) => [start.line, start.character, newText]),
  ]);
}

function lengthAfter({ text, edits }: Offer): number {
  return edits.reduce((length, edit) => length + edit.text.length - (edit.end - edit.start), text.length);
}
