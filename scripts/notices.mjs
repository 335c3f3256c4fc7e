import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const root = path.join(import.meta.dirname, '..');

/** The licences of the packages that these bundled files come from, and of the ones that are copied whole. */
export function noticesFor(inputs, copied) {
  const folders = inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const notices = [...folders, ...copied.map((name) => `node_modules/${name}`)].map((relative) => {
    const folder = path.resolve(root, relative);
    const { name, version, license, author } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice|thirdpartynotices)/i.test(file))
      .map((file) => readFileSync(path.join(folder, file), 'utf8').trim());
    const credit = author ? [`By ${author.name ?? author}.`] : [];
    return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : credit)].join('\n\n');
  });
  const head =
    "Misnomer includes the software below. Each model's card, in models/, credits the data that it was trained on.";
  return `${[head, ...new Set(notices.sort())].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
