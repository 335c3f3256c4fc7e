import { readFileSync } from 'node:fs';
import { stampOf } from '../../host/stamp';

/** LSP reports a reload as an edit like any other. This tells the two apart, by looking at the file. */
export class Disk {
  private stamp: string;
  /** What another program wrote, for as long as the editor has not taken it. */
  private foreign: string | undefined;
  /** The file's stamp when the editor was last taken to have loaded it. */
  private loaded: string | undefined;

  constructor(private readonly path: string) {
    this.stamp = stampOf(path);
  }

  /** Whether the editor went from one text to the other by loading what another program wrote. */
  wasLoaded(before: string, after: string): boolean {
    if (this.hasChanged()) {
      const written = this.read();
      this.foreign = isSame(written, before) ? undefined : written;
    }
    const loaded = isSame(this.foreign, after);
    if (loaded) [this.foreign, this.loaded] = [undefined, this.stamp];
    return loaded;
  }

  /** Notes that the editor has saved. It says whether that very write was mistaken for another program's. */
  saved(): boolean {
    this.foreign = undefined;
    this.hasChanged();
    return this.stamp === this.loaded;
  }

  private hasChanged(): boolean {
    const known = this.stamp;
    this.stamp = stampOf(this.path);
    return this.stamp !== known;
  }

  private read(): string | undefined {
    try {
      return readFileSync(this.path, 'utf8');
    } catch {
      // A file that is gone can't have been loaded.
      return undefined;
    }
  }
}

/** Editors drop a byte order mark, and give a file one kind of line end. Of a file that isn't UTF-8, only ASCII is known. */
function isSame(written: string | undefined, text: string): boolean {
  const unknown = written?.includes('\uFFFD') ? /[^\t\n -~]+/g : /^\uFEFF/;
  const plain = (it: string): string => it.replace(/\r\n?/g, '\n').replace(unknown, '');
  return written !== undefined && plain(written) === plain(text);
}
