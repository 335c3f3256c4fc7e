import { existsSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { Saved } from './baselines/baselines';
import type { OpenDocument } from './document';

/** An editor closes a renamed file and opens it again at once, or for a background tab, when that is next shown. */
const MOST_REMEMBERED = 8;

/** Carries baselines over to a file's new name. LSP reports a rename or a "Save As" as another document. */
export class Moves {
  private readonly closed = new LRUCache<string, { text: string; saved: Saved }>({ max: MOST_REMEMBERED });

  constructor(private readonly documents: ReadonlyMap<string, OpenDocument>) {}

  closing({ path, text, baselines }: OpenDocument): void {
    if (path !== undefined && !existsSync(path))
      this.closed.set(path, { text: text.getText(), saved: baselines.save() });
  }

  /** A renamed file has the text of one that is gone from the disk. */
  opened(document: OpenDocument): void {
    const text = document.text.getText();
    const open = this.twinsOf(document).find(({ path }) => path !== undefined && !existsSync(path));
    const [path, closed] = [...this.closed].find(([, it]) => it.text === text) ?? [];
    if (path !== undefined) this.closed.delete(path);
    const saved = open?.baselines.save() ?? closed?.saved;
    if (saved && document.path !== undefined) document.restore(saved);
  }

  /** "Save As" opens an empty document, and fills it in one go with the text of another. */
  filled(document: OpenDocument): void {
    const [twin] = this.twinsOf(document);
    if (twin) document.restore(twin.baselines.save());
  }

  private twinsOf(document: OpenDocument): OpenDocument[] {
    const isTwin = (other: OpenDocument): boolean =>
      other !== document && other.language === document.language && other.text.getText() === document.text.getText();
    return [...this.documents.values()].filter(isTwin);
  }
}
