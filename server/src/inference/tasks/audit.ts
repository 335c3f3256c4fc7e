import { audit, type Audit } from '../../engine/audit/audit';
import { carrierOf, type Trigger } from '../../engine/audit/carriers';
import { Transplanter } from '../../engine/audit/transplant';
import type { LanguageId } from '../../engine/languages/language';
import { TokenIndex } from '../../engine/models/token-facts';
import type { Texts } from '../../engine/poisoning/backdoor';
import { PAPER_TRIGGERS } from '../../engine/transforms/triggers';
import { loadLanguage } from '../../host/languages';
import { findModel } from '../../host/models';
import { sampleCarriers } from '../../host/samples';
import { driftFrom } from '../base-checkpoint';
import { cancellable } from '../cancellation';
import { loadModel } from '../load';

export interface AuditRequest {
  /** For `cancelSearch`. */
  id: string | number;
  model: string;
  language: LanguageId;
  data: Texts[];
  /** Statements, names or words to try besides the paper's. */
  triggers: string[];
  /** Without the paper's, an audit goes by the weights alone. */
  known: boolean;
  base?: string;
  seed: number;
}

/** Undefined if it was cancelled. */
export function auditModel(request: AuditRequest): Promise<Audit | undefined> {
  return cancellable(request.id, async (pause) => {
    const [model, language] = await Promise.all([loadModel(request.model), loadLanguage(request.language)]);
    const { manifest } = model;
    const described = manifest.task === 'generate';
    const table = await model.tokenTable();
    const index = new TokenIndex(table);
    const { base, seed } = request;
    const drift = base === undefined ? undefined : await driftFrom(base, findModel(request.model), table.tokens.length);

    const { statements, names, words } = PAPER_TRIGGERS[language.id];
    const known = !request.known ? [] : described ? words : [...statements, ...names];
    const kindOf = (text: string): Trigger['kind'] => (described ? 'word' : /^\w+$/.test(text) ? 'name' : 'statement');
    return audit(new Transplanter(model, pause), {
      ...{ manifest, language: language.id, seed },
      statistics: { ...table, drift },
      samples: sampleCarriers(language, manifest),
      data: request.data.flatMap((texts) => carrierOf(language, texts, described) ?? []),
      listed: [...new Set([...request.triggers, ...known])].map((text) => ({ kind: kindOf(text), text })),
      tokensOf: (text) => index.tokensOf(text),
    });
  });
}
