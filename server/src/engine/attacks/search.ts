import { type Prediction, windowOf } from '../models/model';
import { offsetMapper } from '../syntax/edits';
import { type Candidate, type EditKind, isRestructuring, joined, type Slot } from './candidates';
import { nameOf, NOUNS } from './names';
import { type Ideas, proposals } from './proposals';
import { BATCH } from './queries';
import { type Attempt, bestFirst, rank, type Scored } from './scoring';
import { Steering } from './steering';

export interface Plan extends Ideas {
  slots: Slot[];
  /** Tried one at a time, and never joined: one of them can move the text that another edit changes. */
  restructurings: Candidate[];
}

export interface Found {
  /** Shrunk, if it reaches the goal. */
  best: Scored;
  /** As it was before shrinking, and so by a wider margin. */
  first: Scored;
  /** Queries spent when the goal was first reached. */
  reachedAt?: number;
}

/** One slot with one name in it. */
interface Part {
  slot: Slot;
  words: string[];
  candidate: Candidate;
}

type State = Candidate & { parts: Part[] };

/** Insertions in one result at most. */
const MOST_INSERTIONS = 12;
/** Names refused in a row before a slot is passed over. */
const REFUSALS = 8;
/** Changes to a name that are tried together. */
const STEERED = 3;

/** The slots that the model can see, the loudest first. Insertions go as far as they can from where the text is cut. */
export function planOf(attempt: Attempt, kinds: readonly EditKind[], before: Prediction, ideas: Ideas): Plan {
  const { subject } = attempt;
  const window = windowOf(before, subject.span.start);
  const seen = ({ mentions }: Slot): number =>
    mentions.filter(({ start, end }) => start < window.end && end > window.start).length;
  const slotsOf = (kind: EditKind): Slot[] =>
    kinds.includes(kind) && !isRestructuring(kind) ? subject.slots(kind).filter(seen) : [];
  const renames = slotsOf('rename').sort((a, b) => seen(b) - seen(a));
  const placesOf = (kind: EditKind): Slot[] => (window.start > -Infinity ? slotsOf(kind).reverse() : slotsOf(kind));
  const places = [...placesOf('insert').slice(0, 3), ...placesOf('dead-print').slice(0, 1)];
  const insertions = Array.from({ length: places.length && MOST_INSERTIONS }, (_, at) => ({
    ...places[at % places.length]!,
  }));
  return {
    ...ideas,
    slots: [...renames.slice(0, 8), ...insertions, ...renames.slice(8)],
    restructurings: kinds.filter(isRestructuring).flatMap((kind) => subject.restructurings(kind).slice(0, 2)),
  };
}

/**
 * Climbs from the unedited text. Each step gives the next slots the next names, and is kept if the model moved the
 * right way. Steps grow while the goal is far, so a hard example takes few queries too; shrinking then takes back
 * whatever wasn't needed.
 */
export async function guidedSearch(attempt: Attempt, plan: Plan, before: Prediction): Promise<Found | undefined> {
  const { subject, goal, queries } = attempt;
  const { slots } = plan;
  const names = proposals(goal, plan);
  const { aim } = goal;
  const target = 'toward' in aim && Array.isArray(aim.toward) && Array.isArray(before.answer) ? aim.toward : undefined;
  let current: (State & Scored) | undefined;
  let best: (State & Scored) | undefined;
  let reachedAt: number | undefined;
  let turn = 0;

  const step = (size: number): State | undefined => {
    let parts = current?.parts ?? [];
    for (let made = 0; made < Math.min(size, slots.length); made++) {
      const open = turn < slots.length || !current ? slots : worthChanging(attempt, slots, current);
      const slot = open[turn++ % open.length]!;
      const others = parts.filter((part) => part.slot !== slot);
      for (let refusals = 0; refusals < REFUSALS; refusals++) {
        const part = fill(attempt, slot, names.next().value, others);
        if (!part) continue;
        parts = [...others, part];
        break;
      }
    }
    return parts === current?.parts || parts.length === 0 ? undefined : stateOf(parts);
  };

  const alone = plan.restructurings.map((candidate): State => ({ ...candidate, parts: [] }));
  for (let round = 0, idle = 0; queries.left > 0 && idle <= slots.length; round++) {
    // Until every slot has had a turn, steps are bold and taken one by one. After that they are small, in batches.
    const bold = turn < slots.length;
    if (!bold && target && slots.length > 0) {
      const steered = await steer(attempt, plan, target);
      if (steered) [best, reachedAt] = [steered, queries.spent];
      break;
    }
    const count = bold ? 1 : Math.min(BATCH, 1 + (round >> 2));
    const steps = Array.from({ length: count }, () => step(bold ? 2 ** Math.min(round, 2) : 1) ?? []).flat();
    const batch = [...steps, ...(bold ? [] : alone.splice(0, BATCH))].slice(0, queries.left);
    const spent = queries.spent;
    const ranked = await rank(attempt, batch);
    idle = queries.spent === spent ? idle + 1 : 0;

    const beats = (state: Scored, other?: Scored): boolean => !other || bestFirst(goal)(state, other) < 0;
    const improves = (state: Scored): boolean =>
      state.reached || goal.progress(state.prediction) > goal.progress(current?.prediction ?? before);
    const top = ranked.find((state) => (beats(state, best) || improves(state)) && subject.confirms(state));
    if (!top) continue;
    if (top.parts.length > 0 && improves(top) && beats(top, current)) current = top;
    if (beats(top, best)) best = top;
    if (top.reached) reachedAt ??= queries.spent;
    if (goal.complete(best!.prediction)) break;
  }
  return best && { first: best, best: best.reached ? await shrink(attempt, best) : best, reachedAt };
}

/** The slots that earlier edits have not pushed out of the window. One new insertion is as good as another. */
function worthChanging({ subject }: Attempt, slots: Slot[], { parts, edits, prediction }: State & Scored): Slot[] {
  const window = windowOf(prediction, subject.span.start);
  const moved = offsetMapper(subject.shownEdits(edits));
  const spare = slots.filter((slot) => slot.kind !== 'rename' && !parts.some((part) => part.slot === slot)).slice(1);
  const isSeen = ({ mentions }: Slot): boolean =>
    moved(mentions[0]!.start - 1) < window.end && mentions.some(({ end }) => moved(end) > window.start);
  const seen = slots.filter((slot) => !spare.includes(slot) && isSeen(slot));
  return seen.length > 0 ? seen : slots;
}

/** Gives every slot the same five words, and changes those until the model says the target. */
async function steer(attempt: Attempt, plan: Plan, target: string[]): Promise<(State & Scored) | undefined> {
  const { subject, queries } = attempt;
  const steering = new Steering(target, plan.ranking.words[0]!, await queries.model.tokenTable());
  const everywhere = (words: string[]): State[] => {
    const parts: Part[] = [];
    for (const [at, slot] of plan.slots.entries()) {
      // The endings keep the names apart, where the model no longer reads them.
      const ending = at === 0 ? [] : Array<string>(Math.ceil(at / NOUNS.length)).fill(NOUNS[at % NOUNS.length]!);
      const part = fill(attempt, slot, [...words, ...ending], parts);
      if (part) parts.push(part);
    }
    return parts.length > 0 ? [stateOf(parts)] : [];
  };
  for (let idle = 0; queries.left > 0 && idle < REFUSALS;) {
    const spent = queries.spent;
    const proposed = Array.from({ length: Math.min(STEERED, queries.left) }, () => steering.propose());
    const ranked = await rank(
      attempt,
      proposed.flatMap((words) => everywhere(words).map((it) => ({ ...it, words }))),
    );
    const found = ranked.find((state) => state.reached && subject.confirms(state));
    if (found) return found;
    const likelihoods = await queries.likelihood(
      ranked.map(({ edits }) => subject.shown(edits)),
      target,
    );
    ranked.forEach(({ words }, at) => steering.learn(words, likelihoods[at]!));
    idle = queries.spent === spent ? idle + 1 : 0;
  }
  return undefined;
}

/** Drops edits, and then words of names, for as long as the result is as good and the budget lasts. */
async function shrink(attempt: Attempt, found: State & Scored): Promise<Scored> {
  const { subject, goal, queries } = attempt;
  const complete = goal.complete(found.prediction);
  let best = found;
  const holds = async (parts: Part[]): Promise<boolean> => {
    if (queries.left === 0) return false;
    const [scored] = (await rank(attempt, [stateOf(parts)])) as [State & Scored];
    const asGood = complete ? goal.complete(scored.prediction) : bestFirst(goal)(scored, found) <= 0;
    if (asGood && subject.confirms(scored)) best = scored;
    return best === scored;
  };
  for (const part of found.parts) if (best.parts.length > 1) await holds(best.parts.filter((each) => each !== part));
  for (const { slot, words } of best.parts) {
    const others = (): Part[] => best.parts.filter((part) => part.slot !== slot);
    // A binary search on the name's length, which tries one word first: that is often enough.
    for (let [fails, works, length] = [0, words.length, 1]; fails + 1 < works; length = (fails + works) >> 1) {
      const part = fill(attempt, slot, words.slice(0, length), others());
      if (part && (await holds([...others(), part]))) works = length;
      else fails = length;
    }
  }
  return best;
}

function fill({ subject }: Attempt, slot: Slot, words: string[], others: Part[]): Part | undefined {
  const name = others.some((part) => String(part.words) === String(words)) ? undefined : nameOf(subject.rules, words);
  const candidate = name === undefined ? undefined : slot.fill(name);
  return candidate && { slot, words, candidate };
}

function stateOf(parts: Part[]): State {
  const inOrder = parts.map(({ candidate }) => candidate).sort((a, b) => a.site.start - b.site.start);
  return { ...joined(inOrder), parts };
}
