import type { SourceFunction } from '../engine/languages/language';
import { type Cursor, ObstacleRequest } from '../protocol';
import type { ActiveModel } from './active-model';
import type { OpenDocument } from './document';
import type { Session } from './session';

export interface Target {
  document: OpenDocument;
  fn: SourceFunction;
}

export interface Victim extends Target {
  model: ActiveModel;
}

const UNNAMED: Record<Exclude<SourceFunction['kind'], 'function'>, string> = {
  constructor: 'a constructor',
  initializer: 'an initializer',
  abstract: 'a method without a body',
};

export function registerObstacle(session: Session): void {
  session.connection.onRequest(ObstacleRequest, (cursor) => {
    const target = victimAt(session, cursor);
    return typeof target === 'string' ? target : null;
  });
}

/** The function at a cursor, or a sentence that says why there is none to work on. */
export function functionAt(session: Session, { uri, position }: Cursor): Target | string {
  if (!session.settings.enabled) return 'Misnomer is hidden. Turn the setting misnomer.enabled on to use it.';
  const document = session.documents.get(uri);
  if (!document) return 'Misnomer reads Java, C and Python files, and this is none of them.';
  if (!document.file) return document.problem!;
  const fn = document.functionAt(position);
  if (fn) return document.variablesOf(fn) ? { document, fn } : `${fn.name} is too long or too deeply nested to read.`;
  const kind = document.file.functionsAt(document.text.offsetAt(position))[0]?.kind;
  if (!kind || kind === 'function') return 'Put the cursor in a function.';
  return `Models are not shown ${UNNAMED[kind]}. Put the cursor in another function.`;
}

/** The same, with a model that can be asked about it. */
export function victimAt(session: Session, cursor: Cursor): Victim | string {
  const target = functionAt(session, cursor);
  if (typeof target === 'string') return target;
  const { id } = target.document.language;
  const model = session.models.selected(id);
  if (!model) return session.models.problemOf(id)!;
  return model.whyIdle ?? { ...target, model };
}
