import { MessageType } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { languageOfPath } from '../engine/languages/catalogue';
import { LANGUAGE_IDS } from '../engine/languages/language';
import { loadLanguage } from '../host/languages';
import { OpenDocument } from './document';
import { Moves } from './moves';
import type { Partner } from './partner';
import type { Session } from './session';

/** Keeps the session's documents in step with the client's. Grammars load first, so that nothing waits later. */
export async function registerSync(session: Session): Promise<void> {
  const { connection, documents, store } = session;
  const languages = await Promise.all(LANGUAGE_IDS.map(loadLanguage));

  const moves = new Moves(documents);
  const partnerIn = ({ language, text }: OpenDocument): Partner | undefined => {
    const partner = session.partners.get(language.id);
    return partner?.uri === text.uri ? partner : undefined;
  };
  const close = (uri: string): void => {
    const document = documents.get(uri);
    if (!document) return;
    partnerIn(document)?.close();
    moves.closing(document);
    store?.forget(document);
    document[Symbol.dispose]();
    documents.delete(uri);
    if (partnerIn(document)) session.refresh();
  };
  const tellProblem = ({ problem, text }: OpenDocument): void => {
    const name = URI.parse(text.uri).path.split('/').at(-1);
    if (problem && session.settings.enabled) session.tell(`Misnomer skips ${name}. ${problem}`, MessageType.Warning);
  };

  connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
    close(uri);
    // Editors call a .h file C++, so the name decides where the client's language is not one of ours.
    const wanted = LANGUAGE_IDS.find((id) => id === languageId) ?? languageOfPath(URI.parse(uri).path);
    const language = languages.find(({ id }) => id === wanted);
    if (!language) return;
    const document = new OpenDocument(TextDocument.create(uri, languageId, version, text), language);
    documents.set(uri, document);
    moves.opened(document);
    store?.restore(document);
    store?.keep(document);
    partnerIn(document)?.reopen(document);
    if (partnerIn(document)) session.refresh();
    tellProblem(document);
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const document = documents.get(uri);
    if (!document) return;
    const told = document.problem !== undefined;
    const { blank } = document;
    document.update(contentChanges, version);
    if (blank) moves.filled(document);
    store?.keep(document);
    if (!told) tellProblem(document);
    // Other files' verdicts depend on this one.
    if (partnerIn(document)) session.forgetExplanations();
  });
  connection.onDidSaveTextDocument(({ textDocument }) => documents.get(textDocument.uri)?.saved());
  connection.onDidCloseTextDocument(({ textDocument }) => close(textDocument.uri));
}
