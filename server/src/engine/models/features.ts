import { InputError } from '../errors';
import { outlineOf } from '../languages/outline';
import type { Language, SourceFile } from '../languages/source-file';
import type { Span } from '../syntax/edits';
import type { FeatureInput, Task } from './manifest';
import { type PathFeatures, pathFeatures } from './paths';
import { type TokenSequence, tokenSequence } from './subtokens';
import { wordSequence } from './words';

/** What a model reads of one function, still as words. Training and inference both start from this. */
export type Features = ({ kind: 'paths' } & PathFeatures) | ({ kind: 'subtokens' } & TokenSequence);

/** `source` is where the text was cut from, if that file is open. */
export function featuresOf(
  text: string,
  task: Task,
  input: FeatureInput,
  language: Language,
  source?: { file: SourceFile; span: Span },
): Features {
  if (input.kind === 'paths') {
    const { outline } = language.rules;
    if (!outline) throw new InputError(`Models that read paths are not supported for ${language.id}.`);
    const root = source?.file.outline(source.span) ?? outlineOf(text, language.parse, outline);
    return { kind: 'paths', ...pathFeatures(root, input.contexts) };
  }
  if (input.kind === 'words') return { kind: 'subtokens', ...wordSequence(text, input.window) };
  if (task !== 'names') return { kind: 'subtokens', ...tokenSequence(text, input.window) };
  using file = language.open(text);
  return { kind: 'subtokens', ...tokenSequence(text, input.window, file.analysis.functions()[0]?.nameSpan) };
}
