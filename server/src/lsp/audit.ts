import { isExplained } from '../engine/errors';
import { referenceFor } from '../host/models';
import { AuditRequest, type AuditSummary } from '../protocol';
import { stoppable } from './search';
import type { Session } from './session';

const SUSPECTS_SHOWN = 5;

export function registerAudit(session: Session): void {
  session.connection.onRequest(AuditRequest, (params, token) => {
    const language = session.document(params)?.language.id;
    const model = language && session.models.selected(language);
    if (!language || !model) return null;
    const inForce = session.triggersFor(language);
    const { statements, names, words } = session.ownTriggers(language);
    const triggers = model.manifest.task === 'generate' ? [...words] : [...statements, ...names];
    const request = {
      id: `audit ${Date.now()}`,
      model: model.path,
      language,
      reference: referenceFor(model, language),
      data: [],
      trusted: [],
      triggers,
      known: true,
      seed: 0,
    };

    return session.work.run(
      `Auditing ${model.manifest.name}`,
      token,
      async ({ signal }): Promise<AuditSummary | null> => {
        try {
          const audit = await stoppable(session, request.id, signal, (tasks) => tasks.auditModel(request));
          if (!audit) return null;
          const summary = {
            verdict: audit.verdict,
            need: audit.need,
            score: audit.score,
            suspects: audit.suspects.slice(0, SUSPECTS_SHOWN),
          };
          model.keepAudit(inForce, summary);
          return summary;
        } catch (error) {
          if (!isExplained(error)) throw error;
          if (!signal.aborted) session.tell(error.message);
          return null;
        }
      },
    );
  });
}
