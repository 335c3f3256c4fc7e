/** Makes 10,000 edits over LSP across 200 files, and prints the memory of the server and its child as it goes. */
import { execFileSync } from 'node:child_process';
import { Random } from '../../server/src/engine/random';
import { example, read } from '../support/data';
import { startServer } from '../support/lsp';

const FILES = [
  ['Statistics.java', 'java', 'return sum'],
  ['checksum.c', 'c', 'return len'],
];
const megabytes = (pid: number) => Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024);

async function main() {
  const server = await startServer();
  const documents = Array.from({ length: 200 }, (_, at) => {
    const [name, language, place] = FILES[at % FILES.length];
    return { place, ...server.open(`untitled:${at}`, language, read(example(name))) };
  });
  const random = new Random(0);
  for (let edit = 1; edit <= 10_000; edit++) {
    const { place, text, at, change, hints, hover, actions } = random.pick(documents);
    const end = text().indexOf(place);
    change([
      { range: { start: at(text().lastIndexOf('\n', end) + 1), end: at(end) }, newText: `int spare = ${edit}; ` },
    ]);
    await (edit % 100 === 0 ? actions('spare') : edit % 10 === 0 ? hover('spare') : hints());
    if (edit % 1000 === 0)
      console.log(`${edit} edits: server ${megabytes(server.pid)} MB, child ${megabytes(server.children()[0])} MB`);
  }
  await server.stop();
}

void main();
