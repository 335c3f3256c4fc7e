import { classifier } from '../engine/models/classifier';
import { rowsOf } from '../engine/models/graph';
import type { TrainedManifest } from '../engine/models/manifest';
import type { Scorer } from '../engine/models/model';
import { siamese, singles } from '../engine/models/pairs';
import { Reader } from '../engine/models/reader';
import type { Vocabulary } from '../engine/models/vocabulary';
import { CODE_SPELLING, nameSpelling, writer } from '../engine/models/writer';
import { loadLanguage } from '../host/languages';
import { DECODER_GRAPH, HEAD_GRAPH } from '../host/model-files';
import { openGraph } from './session';

/** Opens the graphs of a model that `training/` made, as the bundled ones are. */
export async function loadTrained(path: string, manifest: TrainedManifest, vocabulary: Vocabulary): Promise<Scorer> {
  const language = await loadLanguage(manifest.language);
  const reader = new Reader(manifest, vocabulary, language);
  switch (manifest.task) {
    case 'defect': {
      const graph = await openGraph(path, 'model.onnx', ['probabilities']);
      return classifier(manifest.labels, (questions) =>
        reader.map(singles(questions), async ({ inputs, rows }) => {
          const { probabilities } = await graph(inputs);
          return rowsOf(probabilities, rows.length).map((row, at) => ({
            probabilities: [...row],
            seen: rows[at]!.seen,
          }));
        }),
      );
    }
    case 'clone': {
      const encoder = await openGraph(path, 'model.onnx', ['vectors']);
      return classifier(
        manifest.labels,
        siamese(reader, encoder, await openGraph(path, HEAD_GRAPH, ['probabilities'])),
      );
    }
    case 'names':
    case 'generate':
      return writer({
        reader,
        tokens: vocabulary.tokens,
        spelling: manifest.task === 'names' ? nameSpelling((words) => language.rules.joinName(words)) : CODE_SPELLING,
        encoder: await openGraph(path, 'model.onnx', ['memory', 'mask', 'state']),
        decoder: await openGraph(path, DECODER_GRAPH, ['log_probabilities', 'next_state']),
      });
  }
}
