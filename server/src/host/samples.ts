import { readFileSync } from 'node:fs';
import { type Carrier, carrierOf } from '../engine/audit/carriers';
import { LANGUAGES } from '../engine/languages/catalogue';
import type { Language } from '../engine/languages/source-file';
import type { Manifest } from '../engine/models/manifest';
import { promptOf } from '../engine/models/prompt';
import { packageFile } from './package';

/** Ordinary functions that ship with Misnomer, for trying a name or a statement out on. `described` gives prompts. */
export function samplesOf(language: Language, described = false): string[] {
  const name = `samples${LANGUAGES[language.id].extensions[0]}`;
  using file = language.open(readFileSync(packageFile('media', 'samples', name), 'utf8'));
  return file.analysis.functions().map((fn) => {
    const documented = described && file.documented(fn);
    return documented ? promptOf(documented) : file.textOf(fn);
  });
}

/** A model of pairs gets each sample twice over, which it should take for a clone. */
export function sampleCarriers(language: Language, { task }: Manifest): Carrier[] {
  const described = task === 'generate';
  return samplesOf(language, described).flatMap(
    (text) => carrierOf(language, { text, partner: task === 'clone' ? text : undefined }, described) ?? [],
  );
}
