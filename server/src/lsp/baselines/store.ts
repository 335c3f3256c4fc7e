import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { digestOf } from '../../engine/digest';
import type { OpenDocument } from '../document';
import { savedSchema } from './baselines';

/** Baselines are written once typing has paused for this long. */
const PAUSE_MS = 300;
/** A file that has not been opened again in this time is not coming back from a reload. */
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

const storedSchema = savedSchema.extend({
  formatVersion: z.literal(1),
  /** Of the document's text. The baselines mean nothing for any other. */
  digest: z.string(),
});

/**
 * Keeps the baselines of open documents while the editor reloads, or the server restarts. Without them a function is
 * only compared with the text that was opened, so a file that can't be read or written is passed over.
 */
export class BaselineStore implements Disposable {
  private readonly unwritten = new Set<OpenDocument>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly folder: string) {
    quietly(() => {
      for (const file of readdirSync(folder).map((name) => path.join(folder, name))) {
        if (Date.now() - statSync(file).mtimeMs > KEPT_MS) rmSync(file);
      }
    });
  }

  restore(document: OpenDocument): void {
    quietly(() => {
      const stored = storedSchema.parse(JSON.parse(readFileSync(this.fileOf(document), 'utf8')));
      if (stored.digest === digestOf(document.text.getText())) document.restore(stored);
    });
  }

  keep(document: OpenDocument): void {
    this.unwritten.add(document);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), PAUSE_MS);
  }

  forget(document: OpenDocument): void {
    this.unwritten.delete(document);
    quietly(() => rmSync(this.fileOf(document), { force: true }));
  }

  [Symbol.dispose](): void {
    clearTimeout(this.timer);
    this.write();
  }

  private write(): void {
    for (const document of this.unwritten) {
      const saved = document.baselines.save();
      if (saved.functions.length === 0) continue;
      const stored = { formatVersion: 1, digest: digestOf(document.text.getText()), ...saved };
      quietly(() => {
        mkdirSync(this.folder, { recursive: true });
        writeFileSync(this.fileOf(document), JSON.stringify(stored), { mode: 0o600 });
      });
    }
    this.unwritten.clear();
  }

  private fileOf({ text, language }: OpenDocument): string {
    return path.join(this.folder, `${digestOf(`${language.id} ${text.uri}`)}.json`);
  }
}

function quietly(work: () => void): void {
  try {
    work();
  } catch {
    // See the class's comment.
  }
}
