import { type CancellationToken, ErrorCodes, MessageType, ResponseError } from 'vscode-languageserver';
import * as z from 'zod';
import type { SourceFunction } from '../engine/languages/language';
import { ServerCommand } from '../protocol';
import { pinBaseline, resetBaseline, revertToBaseline } from './baseline-commands';
import type { OpenDocument } from './document';
import { explainPrediction } from './explanation';
import { makePredict } from './make-predict';
import { Partner } from './partner';
import { type Session, STALE } from './session';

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

type Handler = (argument: unknown, token: CancellationToken) => unknown;
type FunctionCommand = (
  session: Session,
  document: OpenDocument,
  fn: SourceFunction,
  cursor: z.infer<typeof cursorSchema>,
  token: CancellationToken,
) => unknown;

export function registerCommands(session: Session): void {
  const atFunction =
    (run: FunctionCommand): Handler =>
    (argument, token) => {
      const cursor = parse(cursorSchema, argument);
      const document = session.document({ uri: cursor.uri });
      if (document && !session.document(cursor)) return session.tell(STALE, MessageType.Warning);
      const fn = document?.functionAt(cursor.position);
      if (document && fn && document.variablesOf(fn)) return run(session, document, fn, cursor, token);
      return session.tell('Put the cursor in a function that Misnomer shows a prediction for.');
    };
  const handlers = new Map<string, Handler>([
    [ServerCommand.apply, (argument) => session.apply(parse(changeSchema, argument), 'Apply a suggestion')],
    [ServerCommand.makePredict, atFunction(makePredict)],
    [ServerCommand.explain, atFunction(explainPrediction)],
    [ServerCommand.setPartner, atFunction(setPartner)],
    [ServerCommand.pinBaseline, atFunction(pinBaseline)],
    [ServerCommand.resetBaseline, atFunction(resetBaseline)],
    [ServerCommand.revertToBaseline, atFunction(revertToBaseline)],
    [ServerCommand.cancel, () => session.work.cancelAll()],
    [ServerCommand.reloadModels, () => session.reloadModels()],
  ]);

  session.connection.onExecuteCommand(async ({ command, arguments: given }, token) => {
    const handler = handlers.get(command);
    if (!handler) throw new ResponseError(ErrorCodes.InvalidParams, `Misnomer has no command ${command}.`);
    return (await handler(given?.[0], token)) ?? null;
  });
}

function setPartner(session: Session, document: OpenDocument, fn: SourceFunction): void {
  session.partner = new Partner(session.documents, document, fn);
  session.refresh();
}

function parse<T>(schema: z.ZodType<T>, argument: unknown): T {
  const { data, error } = schema.safeParse(argument);
  if (error) throw new ResponseError(ErrorCodes.InvalidParams, z.prettifyError(error));
  return data;
}
