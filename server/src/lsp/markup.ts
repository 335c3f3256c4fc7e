import { type MarkupContent, MarkupKind } from 'vscode-languageserver';

/** Writes hovers and tooltips in the client's format. Whatever goes through `text` or `code` stays text. */
export interface Markup {
  text: (value: string) => string;
  /** For an identifier or a subtoken. */
  code: (value: string) => string;
  bold: (markup: string) => string;
  /** The first column is aligned left, and so is the last. */
  table: (rows: string[][]) => string;
  content: (blocks: (string | false | undefined)[]) => MarkupContent;
}

const oneLine = (value: string): string => value.replace(/\s+/g, ' ');

const contentIn =
  (kind: MarkupKind): Markup['content'] =>
  (blocks) => ({ kind, value: blocks.filter(Boolean).join('\n\n') });

const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

const markdown: Markup = {
  // The last three alternatives are what turns a bare address into a link.
  text: (value) =>
    oneLine(value).replace(/[<>&\\`*_[\]()|~#!$]|:(?=\S)|@|(?<=www)\./gi, (mark) => ENTITIES[mark] ?? `\\${mark}`),
  code: (value) => (/^[\p{ID_Continue}$]+$/u.test(value) ? `\`${value}\`` : markdown.text(value)),
  bold: (markup) => `**${markup}**`,
  table: ([head = [], ...rows]) =>
    [head, head.map((_, column) => (column === 0 || column === head.length - 1 ? ':--' : '--:')), ...rows]
      // Editors put no space between a hover's columns, and trim any that isn't an entity.
      .map((cells, row) => `| ${cells.join(row === 1 ? ' | ' : '&emsp; | ')} |`)
      .join('\n'),
  content: contentIn(MarkupKind.Markdown),
};

const plain: Markup = {
  text: oneLine,
  code: oneLine,
  bold: (markup) => markup,
  table(rows) {
    const widths = rows[0]!.map((_, column) => Math.max(...rows.map((cells) => cells[column]!.length)));
    return rows
      .map((cells) =>
        cells
          .map((cell, column) => cell.padEnd(widths[column]!))
          .join('  ')
          .trimEnd(),
      )
      .join('\n');
  },
  content: contentIn(MarkupKind.PlainText),
};

export function markupFor(formats: MarkupKind[] | undefined): Markup {
  return formats?.includes(MarkupKind.Markdown) ? markdown : plain;
}

/** A link that Misnomer's extension follows. */
export function commandLink(title: string, command: string, argument: unknown): string {
  // VS Code decodes a link twice, which would undo a URI's own escapes, such as that of a space or a drive's colon.
  const json = JSON.stringify([argument]).replaceAll('%', '\\u0025');
  // A parenthesis in a file's name would end the link.
  const query = encodeURIComponent(json).replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${title}](command:${command}?${query})`;
}
