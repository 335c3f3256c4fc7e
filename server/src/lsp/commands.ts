import { LRUCache } from 'lru-cache';
import { type CancellationToken, ErrorCodes, MessageType, ResponseError } from 'vscode-languageserver';
import * as z from 'zod';
import { LANGUAGES } from '../engine/languages/catalogue';
import { ServerCommand } from '../protocol';
import { apply, STALE } from './apply';
import { explainPrediction } from './explanation';
import { makePredict } from './make-predict';
import { allEdits } from './menu';
import { functionAt, type Target, victimAt } from './obstacle';
import { Partner } from './partner';
import { revert } from './revert';
import type { Session } from './session';

/** A command that is still waiting for an answer after this long may be given again: its question may be out of sight. */
const DOUBLE_CLICK_MS = 1000;

const position = z.object({ line: z.int().nonnegative(), character: z.int().nonnegative() });
const cursorSchema = z.object({
  uri: z.string(),
  position,
  version: z.int().optional(),
  target: z.string().optional(),
});
const changeSchema = z.object({
  uri: z.string(),
  revision: z.int(),
  edits: z.array(z.object({ range: z.object({ start: position, end: position }), newText: z.string() })),
});

type Given = z.infer<typeof cursorSchema>;
type Handler = (argument: unknown, token: CancellationToken) => unknown;

export function registerCommands(session: Session): void {
  /** Runs a command on what a cursor points at, or says why it can't. */
  const at =
    <T extends Target>(
      find: (session: Session, cursor: Given) => T | string,
      run: (session: Session, target: T, cursor: Given, token: CancellationToken) => unknown,
    ): Handler =>
    (argument, token) => {
      const cursor = parse(cursorSchema, argument);
      const isStale = session.document({ uri: cursor.uri }) && !session.document(cursor);
      if (isStale) return session.tell(STALE, MessageType.Warning);
      const target = find(session, cursor);
      return typeof target === 'string' ? session.tell(target) : run(session, target, cursor, token);
    };

  const clicked = new LRUCache<string, true>({ max: 16, ttl: DOUBLE_CLICK_MS });
  /** For a command that gives true if it edited the file. A second click finds it under way or done, and is dropped. */
  const once =
    (command: string, handler: Handler): Handler =>
    async (argument, token) => {
      const cursor = parse(cursorSchema, argument);
      const document = session.documents.get(cursor.uri);
      const key = JSON.stringify([command, { ...cursor, version: cursor.version ?? document?.text.version }]);
      const offers = document?.offers;
      if (offers?.done.has(key) || clicked.has(key)) return;
      clicked.set(key, true);
      const edited = await Promise.resolve(handler(argument, token)).finally(() => clicked.delete(key));
      if (edited === true) offers?.done.add(key);
    };

  const handlers = new Map<string, Handler>([
    [ServerCommand.apply, (argument) => apply(session, parse(changeSchema, argument), 'Apply a suggestion')],
    [ServerCommand.allEdits, at(victimAt, allEdits)],
    [ServerCommand.makePredict, once('predict', at(victimAt, makePredict))],
    [ServerCommand.explain, at(victimAt, explainPrediction)],
    [ServerCommand.setPartner, at(functionAt, setPartner)],
    [ServerCommand.pinBaseline, at(functionAt, rebase('pin'))],
    [ServerCommand.resetBaseline, at(functionAt, rebase('reset'))],
    [ServerCommand.revertToBaseline, once('revert', at(functionAt, revert))],
    [ServerCommand.cancel, () => session.work.cancelAll()],
    [ServerCommand.reloadModels, () => session.reloadModels()],
  ]);

  session.connection.onExecuteCommand(async ({ command, arguments: given }, token) => {
    const handler = handlers.get(command);
    if (!handler) throw new ResponseError(ErrorCodes.InvalidParams, `Misnomer has no command ${command}.`);
    return (await handler(given?.[0], token)) ?? null;
  });
}

function rebase(how: 'pin' | 'reset'): (session: Session, target: Target) => void {
  return (session, { document, fn }) => {
    document.baselines[how](document.file!, fn);
    session.store?.keep(document);
    session.refresh();
  };
}

/** A partner serves its own language only. */
function setPartner(session: Session, { document, fn }: Target): void {
  const { id } = document.language;
  if (!session.models.choice(id).available.some(({ task }) => task === 'clone')) {
    return session.tell(`${fn.name} is ${LANGUAGES[id].title}, and no model here compares functions in that language.`);
  }
  session.partners.set(id, new Partner(document, fn));
  session.forgetExplanations();
}

function parse<T>(schema: z.ZodType<T>, argument: unknown): T {
  const { data, error } = schema.safeParse(argument);
  if (error) throw new ResponseError(ErrorCodes.InvalidParams, z.prettifyError(error));
  return data;
}
