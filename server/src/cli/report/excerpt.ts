import type { AttackResult } from '../../datasets/attack-results';
import { ownEdits } from '../../engine/attacks/candidates';
import { sortEdits } from '../../engine/syntax/edits';

export interface Piece {
  change: 'same' | 'removed' | 'added' | 'gap';
  text: string;
}

/** What a report keeps of one result. Its size is bounded, however long the function. */
export interface Excerpt extends Pick<
  AttackResult,
  'id' | 'name' | 'status' | 'description' | 'before' | 'after' | 'control' | 'window'
> {
  place: string;
  pieces: Piece[];
}

const CONTEXT_LINES = 4;
const MOST_CHARACTERS = 6000;

export function excerptOf(result: AttackResult): Excerpt {
  const { id, name, status, description, before, after, control, original, span } = result;
  const pieces: Piece[] = [];
  let copied = 0;
  for (const { start, end, text } of sortEdits(ownEdits(span, result.edits))) {
    pieces.push(...shortened(original.slice(copied, start - span.start)));
    pieces.push(
      { change: 'removed', text: original.slice(start - span.start, end - span.start) },
      { change: 'added', text },
    );
    copied = end - span.start;
  }
  pieces.push(...shortened(original.slice(copied)));
  return {
    id,
    name,
    status,
    description,
    before,
    after,
    control,
    window: result.window,
    place: `${result.file}:${result.line}`,
    pieces: capped(pieces),
  };
}

/** Leaves out the middle of a long unchanged stretch. */
function shortened(text: string): Piece[] {
  const lines = text.split(/(?<=\n)/);
  const hidden = lines.length - 2 * CONTEXT_LINES;
  if (hidden < CONTEXT_LINES) return [{ change: 'same', text }];
  return [
    { change: 'same', text: lines.slice(0, CONTEXT_LINES).join('') },
    { change: 'gap', text: `${hidden} unchanged lines` },
    { change: 'same', text: lines.slice(-CONTEXT_LINES).join('') },
  ];
}

function capped(pieces: Piece[]): Piece[] {
  const kept: Piece[] = [];
  let room = MOST_CHARACTERS;
  for (const { change, text } of pieces.filter(({ text }) => text !== '')) {
    kept.push({ change, text: text.slice(0, room) });
    room -= text.length;
    if (room < 0) return [...kept, { change: 'gap', text: 'the rest is in results.jsonl' }];
  }
  return kept;
}
