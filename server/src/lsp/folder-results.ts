import { existsSync } from 'node:fs';
import path from 'node:path';
import { URI } from 'vscode-uri';
import { readResults, type Said } from '../datasets/attack-results';
import { readText } from '../datasets/text';
import { type FolderResult, type FolderRun, FolderRunRequest, LocateRequest, type Score } from '../protocol';
import { squeezed } from './baselines/head';
import type { Session } from './session';

/** A list longer than this is no use in an editor. The counts and results.jsonl cover the rest. */
const MOST_LISTED = 5000;

/** Reads a folder attack's results, and finds their functions in files that may have changed since. */
export function registerFolderResults(session: Session): void {
  session.connection.onRequest(FolderRunRequest, ({ out }) => readRun(out));

  session.connection.onRequest(LocateRequest, ({ uri, line, name, original }) => {
    const document = session.documents.get(uri);
    if (!document?.file) return null;
    const distance = (offset: number): number => Math.abs(document.text.positionAt(offset).line + 1 - line);
    const functions = document.file.analysis.functions().toSorted((a, b) => distance(a.start) - distance(b.start));
    const was = (text: string | undefined): boolean => text !== undefined && squeezed(text) === squeezed(original);
    const namesakes = functions.filter((fn) => fn.name === name);
    const fn =
      namesakes.find((it) => was(document.textOf(it))) ??
      functions.find((it) => was(document.baselineOf(it)?.text)) ??
      namesakes[0];
    return fn ? document.rangeOf(fn.nameSpan) : null;
  });
}

/** Null if no run in the folder has finished. */
export async function readRun(out: string): Promise<FolderRun | null> {
  const [resultsFile, summaryFile] = [path.join(out, 'results.jsonl'), path.join(out, 'summary.json')];
  if (!existsSync(resultsFile) || !existsSync(summaryFile)) return null;
  const counts = { attempted: 0, succeeded: 0, controlSucceeded: 0, skipped: 0 };
  const results: FolderResult[] = [];
  const scoreOf = ({ label, score }: Said): Score => ({ label, probability: score });
  for await (const result of readResults(resultsFile)) {
    const { status, file, line, name = '', description = '', original, adversarial, control } = result;
    counts[status === 'skipped' ? 'skipped' : 'attempted']++;
    if (status === 'succeeded') counts.succeeded++;
    if (control?.status === 'succeeded') counts.controlSucceeded++;
    if (status === 'skipped' || results.length === MOST_LISTED) continue;
    const [uri, before, after] = [URI.file(file).toString(), scoreOf(result.before), scoreOf(result.after)];
    results.push({ uri, line, name, status, description, before, after, original, adversarial });
  }
  const { model } = JSON.parse(readText(summaryFile)) as { model: { name: string } };
  return { model: model.name, ...counts, results, report: path.join(out, 'report.html') };
}
