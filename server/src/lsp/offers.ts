import { applyEdits, type TextEdit } from '../engine/syntax/edits';
import type { Change } from '../protocol';

/** Far more than the menu and the panel offer for one version of a file. */
const MOST_OFFERS = 256;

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
  private open: Offer[] = [];

  add(text: string, edits: TextEdit[], change: Change): void {
    // Some clients report each edit of a change by itself.
    this.open = [...this.open.slice(-MOST_OFFERS), { text, edits, change, patience: edits.length }];
  }

  /** Call it for each new text. It gives the offer that led there, if one did. */
  taken(text: string): Offer | undefined {
    const offer = this.open.find((it) => lengthAfter(it) === text.length && applyEdits(it.text, it.edits) === text);
    this.open = offer ? [] : this.open.filter((it) => --it.patience > 0);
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
