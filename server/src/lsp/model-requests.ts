import path from 'node:path';
import { isExplained, unlessRefused } from '../engine/errors';
import { findModel } from '../host/models';
import { InferenceProcess } from '../inference/process';
import { CheckModelRequest, ModelsRequest, type OwnModel, OwnModelsRequest } from '../protocol';
import type { Session } from './session';

/** What the model pickers show. */
export function registerModelRequests(session: Session): void {
  const { connection, models } = session;

  connection.onRequest(ModelsRequest, ({ uri, language: given }) => {
    const language = uri === undefined ? given : session.document({ uri })?.language.id;
    return language && session.settings.enabled ? models.choice(language) : null;
  });

  connection.onRequest(OwnModelsRequest, () => models.own());

  connection.onRequest(CheckModelRequest, async ({ folder }): Promise<OwnModel> => {
    // A model that may hang or crash is tried apart from those in use.
    using child = new InferenceProcess();
    try {
      // People often pick the subfolder that holds the graph.
      const around = path.basename(folder) === 'onnx' ? [folder, path.dirname(folder)] : [];
      const found = around.flatMap((it) => unlessRefused(() => findModel(it)) ?? [])[0] ?? findModel(folder);
      await child.call((tasks) => tasks.checkModel(found.path));
      return { id: found.path, name: found.manifest.name, language: found.manifest.language };
    } catch (error) {
      if (isExplained(error)) return { id: folder, problem: error.message };
      throw error;
    }
  });
}
