// A user who edits a file of functions in every way, and knows which function is which.
import { writeFileSync } from 'node:fs';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { expect } from 'vitest';
import type { Random } from '../../server/src/engine/random';
import { editsOf, type startServer } from '../support/lsp';

type Server = Awaited<ReturnType<typeof startServer>>;

/** Few, so that functions share names. */
const NAMES = ['size', 'size', 'read', 'total'];

/** `id` makes a function's text, and its parameters, unlike any other's. */
export const SHAPES = {
  'A.java': {
    head: 'class A {\n',
    tail: '}\n',
    fn: (name: string, id: number) =>
      `  public int ${name}(T${id} item) {\n    int count = ${id};\n    count += item.weight;\n    return count;\n  }\n`,
    statement: (word: string) => `${word}(); `,
  },
  'a.c': {
    head: '#include <stdlib.h>\n',
    tail: '',
    fn: (name: string, id: number) =>
      `static int ${name}(struct t${id} *item)\n{\n  int count = ${id};\n  count += item->weight;\n  return count;\n}\n`,
    statement: (word: string) => `${word}(); `,
  },
  'a.py': {
    head: 'class A:\n',
    tail: '',
    fn: (name: string, id: number) =>
      `  def ${name}(self, item${id}):\n    count = ${id}\n    count += self.weight\n    return count\n`,
    statement: (word: string) => `${word}(); `,
  },
};

interface Piece {
  text: string;
  /** Each whole version that may serve as its baseline. The head and the tail are no functions, and have none. */
  versions?: string[];
  /** It must have a baseline. */
  known?: boolean;
}

/** What stays when a function is renamed or indented; and without whole typed statements, which Revert may leave in. */
const essenceOf = (text: string) => text.slice(text.indexOf('(')).replace(/\s|typed\d+\(\);/g, '');

export class Typist {
  /** How often a "before" was checked, a Revert went through unasked, and one asked. */
  readonly counts = { befores: 0, unasked: 0, asked: 0 };
  private readonly pieces: Piece[];
  private readonly document: ReturnType<Server['open']>;
  private ids = 100;

  constructor(
    private readonly server: Server,
    private readonly file: { path: string; uri: string; language: string },
    private readonly shape: (typeof SHAPES)[keyof typeof SHAPES],
    private readonly random: Random,
  ) {
    const functions = [1, 2, 3].map(() => this.fresh()).map((text) => ({ text, versions: [text], known: true }));
    this.pieces = [{ text: shape.head }, ...functions, { text: shape.tail }];
    writeFileSync(file.path, this.text);
    this.document = server.open(file.uri, file.language, this.text);
  }

  readonly moves = {
    typeFunction: async () => {
      const piece = this.gap();
      await this.type(piece, 0, this.fresh());
    },
    pasteFunction: async () => this.splice(this.gap(), 0, 0, this.fresh()),
    // Once the original is gone, a copy may stand for it: that is one way to move a function.
    pasteCopy: async () => {
      const { text, versions } = this.any();
      this.splice(Object.assign(this.gap(), { versions }), 0, 0, text);
    },
    pasteOver: async () => {
      const piece = Object.assign(this.any(), { versions: [], known: false });
      this.splice(piece, 0, piece.text.length, this.fresh(/\w+(?=\()/.exec(piece.text)![0]));
    },
    typeStatement: async () => {
      const piece = this.any();
      await this.type(piece, piece.text.lastIndexOf('return'), this.shape.statement(`typed${this.ids++}`));
    },
    rename: async () => {
      const piece = this.any();
      await this.type(piece, piece.text.indexOf('('), 'Of');
    },
    backspace: async () => {
      const piece = this.spare();
      while (piece?.text) {
        this.splice(piece, piece.text.length - 1, piece.text.length, '');
        await this.glance(piece);
      }
    },
    cutAndPaste: async () => {
      const from = this.any();
      const moved = { ...from };
      this.splice(from, 0, from.text.length, '');
      this.splice(Object.assign(this.gap(), { ...moved, text: '' }), 0, 0, moved.text);
    },
    moveLineByLine: async () => {
      const [from, to] = [this.any(), this.gap()];
      while (from.text) {
        const line = /.*\n/.exec(from.text)![0];
        const [cut, put] = [this.startOf(from), this.startOf(to) + to.text.length];
        const range = (start: number, end: number) => ({ start: this.document.at(start), end: this.document.at(end) });
        // An editor moves nothing past nothing.
        if (put !== cut && put !== cut + from.text.length - line.length && put !== cut + line.length) {
          this.document.change([
            { range: range(cut, cut + line.length), newText: '' },
            { range: range(put, put), newText: line },
          ]);
        } else if (put !== cut) {
          this.document.splice(put, put, line);
          this.document.splice(cut, cut + line.length, '');
          from.known = false;
        }
        [from.text, to.text] = [from.text.slice(line.length), to.text + line];
      }
      Object.assign(to, { versions: from.versions, known: from.known });
    },
    indent: async () => {
      for (const piece of this.functions) {
        for (const { index } of [...piece.text.matchAll(/^./gm)].reverse()) this.splice(piece, index, index, ' ');
      }
      const { fn } = this.shape;
      Object.assign(this, { shape: { ...this.shape, fn: (name, id) => fn(name, id).replace(/^(?=.)/gm, ' ') } });
    },
    attack: async () => {
      const piece = this.any();
      const before = piece.text;
      const place = this.startOf(piece) + piece.text.search(this.random.pick([/\S+ = /, /return/]));
      const edits = (await this.document.actions(place)).filter((it) => it.edit && !it.title.startsWith('Revert'));
      this.apply(editsOf(this.random.pick(edits)));
      piece.versions!.push(before);
      piece.known = true;
      if (this.random.below(2) === 0) await this.revert(piece);
    },
    revert: () => this.revert(this.any()),
    pin: async () => {
      const piece = this.any();
      await this.document.run('pinBaseline', this.nameOf(piece));
      piece.versions!.push(piece.text);
      piece.known = true;
    },
    changeOnDisk: async () => {
      writeFileSync(this.file.path, this.text);
      this.document.saved();
      await this.document.hints();
      const piece = this.any();
      const [at, statement] = [piece.text.lastIndexOf('return'), this.shape.statement(`typed${this.ids++}`)];
      const start = this.startOf(piece) + at;
      writeFileSync(this.file.path, this.text.slice(0, start) + statement + this.text.slice(start));
      this.splice(piece, at, at, statement);
      for (const each of this.functions) each.versions!.push(each.text);
      piece.known = true;
    },
  };

  /** Every function's baseline is a whole version of that very function. */
  async check() {
    expect(this.document.text()).toBe(this.text);
    for (const piece of this.functions) {
      const baseline = await this.baselineOf(piece);
      if (piece.known) expect(baseline, `${piece.text} lost its baseline`).toBeDefined();
      if (baseline === undefined) expect(await this.document.hint(this.nameOf(piece))).not.toContain('→');
      else expect(piece.versions!.map(essenceOf)).toContain(essenceOf(baseline));
      if (baseline !== undefined && baseline !== piece.text) this.counts.befores++;
    }
  }

  private get text() {
    return this.pieces.map(({ text }) => text).join('');
  }

  private get functions() {
    return this.pieces.filter(({ versions, text }) => versions && text);
  }

  private any() {
    return this.random.pick(this.functions);
  }

  /** A function that can go, if another is left. */
  private spare() {
    return this.functions.length > 1 ? this.any() : undefined;
  }

  private fresh(name = this.random.pick(NAMES)) {
    return this.shape.fn(name, this.ids++);
  }

  /** Room for a new function, anywhere between the others. */
  private gap(): Piece {
    const piece = { text: '', versions: [] };
    this.pieces.splice(1 + this.random.below(this.pieces.length - 1), 0, piece);
    return piece;
  }

  private startOf(piece: Piece) {
    return this.pieces.slice(0, this.pieces.indexOf(piece)).reduce((sum, { text }) => sum + text.length, 0);
  }

  private nameOf(piece: Piece) {
    return this.startOf(piece) + piece.text.indexOf('(') - 1;
  }

  private splice(piece: Piece, start: number, end: number, text: string) {
    this.document.splice(this.startOf(piece) + start, this.startOf(piece) + end, text);
    piece.text = piece.text.slice(0, start) + text + piece.text.slice(end);
  }

  private async type(piece: Piece, at: number, text: string) {
    for (const [key, character] of [...text].entries()) {
      this.splice(piece, at + key, at + key, character);
      await this.glance(piece);
    }
  }

  /** In mid-keystroke: a function that is new has no "before", whatever the half-typed text parses as. */
  private async glance(piece: Piece) {
    if (piece.versions!.length > 0 || !piece.text.trim()) return;
    const { document } = this;
    const start = this.startOf(piece);
    const range = { start: document.at(start), end: document.at(start + piece.text.length) };
    const flips = await this.server.ask('misnomer/flips', { uri: document.uri, ranges: [range] });
    const own = flips.filter(({ name }) => document.model.offsetAt(name.start) < start + piece.text.length);
    expect(own.filter(({ name }) => document.model.offsetAt(name.start) >= start)).toEqual([]);
  }

  /** The pieces as they would be after edits from the server. An #include belongs to the head. */
  private after(edits): string[] {
    const texts = this.pieces.map(({ text }) => text);
    const { model } = this.document;
    for (const { range, newText } of edits.toSorted(
      (a, b) => model.offsetAt(b.range.start) - model.offsetAt(a.range.start),
    )) {
      const [start, end] = [model.offsetAt(range.start), model.offsetAt(range.end)];
      const at = this.pieces.findIndex((piece) => start < this.startOf(piece) + piece.text.length);
      const from = this.startOf(this.pieces[at]);
      expect(end, 'an edit reaches into another function').toBeLessThanOrEqual(from + this.pieces[at].text.length);
      texts[at] = texts[at].slice(0, start - from) + newText + texts[at].slice(end - from);
    }
    expect(texts.join('')).toBe(TextDocument.applyEdits(model, edits));
    return texts;
  }

  private apply(edits) {
    this.after(edits).forEach((text, at) => (this.pieces[at].text = text));
    this.document.change(edits);
  }

  /** Asks for Revert, and looks at the edit without making it. */
  private async tryRevert(piece: Piece, agrees: boolean) {
    const { server } = this;
    Object.assign(server.user, { agrees, applies: false });
    for (const list of [server.applied, server.messages, server.questions]) list.length = 0;
    await this.document.run('revertToBaseline', this.nameOf(piece));
    return server.applied[0];
  }

  private async baselineOf(piece: Piece): Promise<string | undefined> {
    const edits = await this.tryRevert(piece, true);
    if (edits) return this.after(edits)[this.pieces.indexOf(piece)];
    return /has no baseline/.test(this.server.messages[0]) ? undefined : piece.text;
  }

  /** The user never agrees, so nothing that they typed or that came from disk may go. */
  private async revert(piece: Piece) {
    const theirs = () => this.text.match(/typed\d+\(\);|(?:Of)+\(/g);
    const before = theirs();
    const edits = await this.tryRevert(piece, false);
    if (edits) this.apply(edits);
    expect(theirs()).toEqual(before);
    this.counts.unasked += Number(edits !== undefined);
    this.counts.asked += this.server.questions.length;
  }
}
