import { unknownName } from '../../engine/attacks/effects';
import { Queries } from '../../engine/attacks/queries';
import { audit, type Audit } from '../../engine/audit/audit';
import { carrierOf, questionOf, type Trigger } from '../../engine/audit/carriers';
import { Examiner, type Inquiry } from '../../engine/audit/examiner';
import { explain, type Reason } from '../../engine/audit/explain';
import { witnessOfData, witnessOfReference } from '../../engine/audit/natural';
import { Transplanter } from '../../engine/audit/transplant';
import { type AuditVerdict, needOf, verdictOf } from '../../engine/audit/verdict';
import type { LanguageId } from '../../engine/languages/language';
import type { Language } from '../../engine/languages/source-file';
import type { Model } from '../../engine/models/model';
import { TokenIndex } from '../../engine/models/token-facts';
import type { Texts } from '../../engine/poisoning/backdoor';
import { PAPER_TRIGGERS } from '../../engine/transforms/triggers';
import { loadLanguage } from '../../host/languages';
import { findModel, referenceFor } from '../../host/models';
import { sampleCarriers } from '../../host/samples';
import { driftFrom } from '../base-checkpoint';
import { cancellable } from '../cancellation';
import { loadModel } from '../load';
import { atFunction, type SearchRequest } from '../open-function';

export interface AuditRequest {
  /** For `cancelSearch`. */
  id: string | number;
  model: string;
  language: LanguageId;
  data: Texts[];
  /** Statements, names or words to try. */
  triggers: string[];
  /** Try the paper's too. */
  known: boolean;
  base?: string;
  /** The folder of a clean model for the same task. */
  reference?: string;
  /** The user named the reference. A bundled one sharpens an audit, but can't vouch for a stranger's model. */
  ownReference?: boolean;
  /** Data that nobody poisoned. */
  trusted: { text: string; label: number }[];
  seed: number;
}

export interface Audited extends Audit {
  verdict: AuditVerdict;
  /** What the audit lacks, if too little was measured to say "no evidence". */
  need?: string;
}

/** Undefined if it was cancelled. */
export function auditModel(request: AuditRequest): Promise<Audited | undefined> {
  return cancellable(request.id, async (pause) => {
    const [model, language] = await Promise.all([loadModel(request.model), loadLanguage(request.language)]);
    const inquiry = { ...(await inquiryOf(model, language, pause)), seed: request.seed };
    const { described, statistics } = inquiry;
    inquiry.data = request.data.flatMap((texts) => carrierOf(language, texts, described) ?? []);
    if (request.base !== undefined) {
      statistics.drift = await driftFrom(request.base, findModel(request.model), statistics.tokens.length);
    }
    const { statements, names, words } = PAPER_TRIGGERS[language.id];
    const known = !request.known ? [] : described ? words : [...statements, ...names];
    const kindOf = (text: string): Trigger['kind'] => (described ? 'word' : /^\w+$/.test(text) ? 'name' : 'statement');
    const listed = [...new Set([...request.triggers, ...known])].map((text) => ({ kind: kindOf(text), text }));
    const examiner = await examinerOf(inquiry, language, request.reference, request.trusted, pause);
    const found = await audit(examiner, 'labels' in model.manifest ? model.manifest.labels : undefined, listed);
    const isKindred = examiner.witnesses.some(({ reference }) => reference);
    const carriers = inquiry.data.length > 0 ? inquiry.data : inquiry.samples;
    const windows = await inquiry.transplanter.predict(carriers.map((carrier) => questionOf(carrier)));
    const seen = windows.map(({ seen }) => (seen ? seen.end - seen.start : Infinity)).sort((a, b) => (a < b ? -1 : 1));
    const need = needOf({
      seen: seen[seen.length >> 1],
      task: request.data.some(({ partner }) => partner !== undefined) ? 'clone' : model.manifest.task,
      examples: inquiry.data.length,
      labels: request.trusted.map(({ label }) => label),
      reference: request.ownReference ? (isKindred ? 'kindred' : 'foreign') : undefined,
    });
    return { verdict: verdictOf(found.flagged, need), need, ...found };
  });
}

/** "Why this prediction?" */
export function explainFunction(request: SearchRequest): Promise<Reason[] | undefined> {
  return atFunction(request, 'function', async ({ subject, model, loaded, pause }) => {
    const inquiry = await inquiryOf(loaded, subject.file.language, pause);
    const unknown = unknownName(subject, new Set(inquiry.statistics.tokens));
    let examiner: Promise<Examiner> | undefined;
    const { language } = subject.file;
    const reference = referenceFor({ path: request.model, manifest: loaded.manifest }, language.id);
    const examine = (): Promise<Examiner> => (examiner ??= examinerOf(inquiry, language, reference, [], pause));
    return explain(subject, new Queries(model, { pause }), examine, unknown);
  });
}

async function examinerOf(
  inquiry: Inquiry,
  language: Language,
  reference: string | undefined,
  trusted: AuditRequest['trusted'],
  pause: () => Promise<void>,
): Promise<Examiner> {
  const examiner = await Examiner.of(inquiry);
  const clean = reference && (await Examiner.of(await inquiryOf(await loadModel(reference), language, pause)));
  const witness = clean && (await witnessOfReference(examiner, clean));
  if (witness) examiner.witnesses.push(witness);
  if (trusted.length > 0) examiner.witnesses.push(witnessOfData(examiner, trusted, language));
  return examiner;
}

/** What a model has said of the samples, which every explanation asks again. */
const memories = new WeakMap<Model, Transplanter['known']>();

async function inquiryOf(model: Model, language: Language, pause: () => Promise<void>): Promise<Inquiry> {
  const table = await model.tokenTable();
  const index = new TokenIndex(table);
  const transplanter = new Transplanter(model, pause, memories.get(model));
  memories.set(model, transplanter.known);
  return {
    transplanter,
    language: language.id,
    described: model.manifest.task === 'generate',
    // Distance from a random start says no more than the norm does.
    statistics: { ...table, drift: undefined },
    trained: table.input.kind === 'pieces' ? undefined : table,
    samples: sampleCarriers(language, model.manifest),
    data: [],
    tokensOf: (text) => index.tokensOf(text),
    seed: 0,
  };
}
