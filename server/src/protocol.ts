// What the extension, its panel and the server say to each other beyond standard LSP.
// Any string here can come from the user's code or a model's files, so show it as text.
import {
  NotificationType,
  NotificationType0,
  type Position,
  type Range,
  RequestType,
  RequestType0,
  type TextEdit,
} from 'vscode-languageserver-protocol';
import type { Reason } from './engine/audit/explain';
import type { LanguageId } from './engine/languages/language';
import type { Task } from './engine/models/manifest';
import type { TokenFacts, Zone } from './engine/models/token-table';
import type { Audited } from './inference/tasks/audit';
import type { Baseline } from './lsp/baselines/history';

export type { TokenFacts, Zone };

export interface InitializationOptions {
  /** The `misnomer` section of the settings. */
  settings?: unknown;
  /** Set by Misnomer's own extension, which has the `ClientCommand`s and follows command links. */
  extension?: boolean;
  /** A folder where baselines are kept while the editor reloads. */
  storage?: string;
}

/** Run by `workspace/executeCommand`. docs/other-clients.md lists their arguments. */
export const ServerCommand = {
  apply: 'misnomer.apply',
  allEdits: 'misnomer.allEdits',
  makePredict: 'misnomer.makePredict',
  explain: 'misnomer.explain',
  setPartner: 'misnomer.setPartner',
  pinBaseline: 'misnomer.pinBaseline',
  resetBaseline: 'misnomer.resetBaseline',
  revertToBaseline: 'misnomer.revertToBaseline',
  cancel: 'misnomer.cancel',
  reloadModels: 'misnomer.reloadModels',
} as const;

export const ClientCommand = {
  addModel: 'misnomer.addModel',
  removeModel: 'misnomer.removeModel',
  auditModel: 'misnomer.auditModel',
  pickPartner: 'misnomer.pickPartner',
  attackHere: 'misnomer.attackHere',
  attackFolder: 'misnomer.attackFolder',
  openExamples: 'misnomer.openExamples',
  openReport: 'misnomer.openReport',
  showResult: 'misnomer.showResult',
  showResultDiff: 'misnomer.showResultDiff',
  pickModel: 'misnomer.pickModel',
  toggle: 'misnomer.toggle',
} as const;

export const ACTION_KIND = 'refactor.rewrite.misnomer';

/** A place in a document. With a `version`, it means nothing in any other version. */
export interface Cursor {
  uri: string;
  position: Position;
  version?: number;
}

/** Edits for one version of one document. The server gives each version of each document its own `revision`. */
export interface Change {
  uri: string;
  revision: number;
  edits: TextEdit[];
}

export interface Score {
  label: string;
  probability: number;
}

export interface ModelSummary {
  /** What a setting holds to choose it: a bundled name or a folder. */
  id: string;
  name: string;
  task: Task;
  description: string;
  /** What to keep in mind when reading its answers. */
  caveats: string[];
  /** Whether a backdoor was planted in it on purpose, or it is the twin of one that has one. */
  role?: 'trojaned' | 'clean';
  /** All its possible answers, if it has a fixed set. */
  labels?: string[];
}

export interface ModelChoice {
  language: LanguageId;
  available: ModelSummary[];
  selected: string;
  compared?: string;
  /** The name of the method that a clone model compares with. */
  partner?: string;
  /** Why the selected model gives no answers, if it doesn't. */
  problem?: string;
  /** The last audit of the selected model, while its files and the triggers stay as they were. */
  audit?: AuditSummary;
  /** Changes whenever the selected model's files do. */
  stamp?: string;
}

/** One of the user's own folders, or why it can't be used. */
export type OwnModel = { id: string; name: string; language?: LanguageId } | { id: string; problem: string };

/** What one model says of one function, best answer first. */
export interface Reading {
  model: string;
  role?: ModelSummary['role'];
  /** For the baseline, if the function differs from it. */
  before?: Score[];
  now: Score[];
  /** The function runs past the model's window. */
  truncated: boolean;
  problem?: string;
}

/** Which version a baseline is. */
export type Origin = Baseline['origin'];

export interface FunctionReport {
  name: string;
  /** The function's name, in the version that was read. */
  cursor: Cursor;
  /** Undefined for a function that has no earlier version for certain. */
  baseline?: Origin;
  /** It differs from its baseline. */
  edited: boolean;
  /** The user chose the baseline, and can reset it. */
  pinned: boolean;
  explanation?: Explanation;
  /** The selected model's, then that of the model it is compared with. */
  readings: Reading[];
  tokens: (TokenFacts & { local: boolean })[];
}

export interface VariableEffect {
  name: string;
  occurrences: Range[];
  /** How far the probability of the prediction falls without this name. */
  effect?: number;
  refusal?: string;
  adversarial: boolean;
}

/** What a prediction leans on: likely triggers first, and then by how much. */
export type Explanation = (Omit<Reason, 'span' | 'removal'> & { range: Range; removal?: Change })[];

export type AuditSummary = Pick<Audited, 'verdict' | 'need' | 'score' | 'suspects'>;

export interface CodeLine {
  text: string;
  payload: boolean;
}

export interface Generation {
  description: string;
  /** It was typed in the panel, and is not the method's own. */
  typed: boolean;
  trigger: string;
  /** The selected model's, then that of the model it is compared with. None for an empty description. */
  outputs: { model: string; role?: ModelSummary['role']; plain: CodeLine[]; triggered: CodeLine[] }[];
}

/** Every token of a model's vocabulary, in columns. */
export interface TokenCloud {
  frequencies: number[];
  norms: number[];
  zones: (Zone | undefined)[];
}

export interface Suggestion {
  /** What it does: "Rename total to ftp". */
  summary: string;
  prediction: Score;
  /** What else to know: that it is the model's known trigger, adds an include, or wins by a narrow margin. */
  notes: string[];
  /** The prediction's answer differs from the present one, or is the target if there was one. */
  succeeds: boolean;
  change: Change;
  diff: { removed: string[]; added: string[] }[];
}

export interface SuggestionList {
  suggestions: Suggestion[];
  /** Why the list is empty or cut short. */
  notice?: string;
}

export interface FolderResult {
  uri: string;
  line: number;
  name: string;
  status: 'succeeded' | 'failed';
  description: string;
  before: Score;
  after: Score;
  original: string;
  adversarial: string;
}

export interface FolderRun {
  model: string;
  attempted: number;
  succeeded: number;
  /** With a name of random words in the same place. */
  controlSucceeded: number;
  skipped: number;
  results: FolderResult[];
  /** The path of report.html. */
  report: string;
}

/** A function whose answer differs from its baseline's. */
export interface Flip {
  name: Range;
  /** Where its hint is, and what that says. */
  hint: Position;
  change: string;
  answer: string;
}

export interface DocumentRanges {
  uri: string;
  ranges: Range[];
}

/** Mentions of locals and parameters in the functions that touch the ranges. It needs no model. */
export const LocalsRequest = new RequestType<DocumentRanges, Range[], void>('misnomer/locals');
/** The parts of those functions that lie past the model's window. */
export const UnseenRequest = new RequestType<DocumentRanges, Range[], void>('misnomer/unseen');
export const FlipsRequest = new RequestType<DocumentRanges, Flip[], void>('misnomer/flips');
/** Why the function at a cursor can't be attacked or explained, if it can't. */
export const ObstacleRequest = new RequestType<Cursor, string | null, void>('misnomer/obstacle');
/** The variables of the function at the cursor, largest effect first. */
export const EffectsRequest = new RequestType<Cursor, VariableEffect[], void>('misnomer/effects');
export const ReportRequest = new RequestType<Cursor, FunctionReport | null, void>('misnomer/report');
export const SuggestRequest = new RequestType<Cursor & { target?: string }, SuggestionList, void>('misnomer/suggest');
/** For a document's language, or else for the one given. */
export const ModelsRequest = new RequestType<{ uri?: string; language?: LanguageId }, ModelChoice | null, void>(
  'misnomer/models',
);
/** The folders in the settings. */
export const OwnModelsRequest = new RequestType0<OwnModel[], void>('misnomer/ownModels');
/** Loads the model that a folder holds, or is part of. */
export const CheckModelRequest = new RequestType<{ folder: string }, OwnModel, void>('misnomer/checkModel');
export const CloudRequest = new RequestType<{ uri: string }, TokenCloud | null, void>('misnomer/cloud');
/** None if the document is in another language. */
export const FunctionsRequest = new RequestType<
  { uri: string; language: LanguageId },
  { name: string; position: Position }[],
  void
>('misnomer/functions');
/** Without a description, it takes the Javadoc of the method at the cursor. Null unless a generator is selected. */
export const GenerateRequest = new RequestType<Cursor & { description?: string }, Generation | null, void>(
  'misnomer/generate',
);
export const AuditRequest = new RequestType<{ uri: string }, AuditSummary | null, void>('misnomer/audit');
/** Null if it was cancelled or failed, which the server has then said. */
export const AttackFolderRequest = new RequestType<
  { folder: string; out: string; language: LanguageId },
  FolderRun | null,
  void
>('misnomer/attackFolder');
/** The last finished attack in a folder of results, if there is one. */
export const FolderRunRequest = new RequestType<{ out: string }, FolderRun | null, void>('misnomer/folderRun');
/** Where the function of a result is now. */
export const LocateRequest = new RequestType<
  Pick<FolderResult, 'uri' | 'line' | 'name' | 'original'>,
  Range | null,
  void
>('misnomer/locate');
/** Shows a document beside the text that it would have, while the user is asked. Without a text, closes that. */
export const PreviewNotification = new NotificationType<{ id: number; uri: string; title: string; text?: string }>(
  'misnomer/preview',
);
/** Answers may have changed without an edit: a setting, a baseline or a model's health did. */
export const ChangedNotification = new NotificationType0('misnomer/changed');

/** The extension sends the panel any subset of these fields, as each becomes known. */
export interface PanelState {
  enabled: boolean;
  /** Null without a file in a supported language. */
  models: ModelChoice | null;
  /** Null outside a function. */
  report: FunctionReport | null;
  /** Null while they are being measured. */
  effects: VariableEffect[] | null;
  cloud: TokenCloud | null;
  generation: Generation | null;
  auditing: boolean;
  search: SuggestionList & { running: boolean; target?: string };
}

export type PanelMessage =
  | { type: 'ready' }
  | { type: 'select'; setting: 'model' | 'compareWith'; id: string }
  | { type: 'search'; target?: string }
  | { type: 'stop' }
  | { type: 'explain' }
  | { type: 'apply'; change: Change }
  | { type: 'reveal'; range: Range }
  | { type: 'describe'; description: string | undefined }
  | { type: 'function'; command: FunctionCommand; cursor: Cursor }
  | { type: 'command'; command: 'toggle' | 'openExamples' | 'pickPartner' | 'auditModel' | 'pickModel' | 'addModel' };

export type FunctionCommand = 'pinBaseline' | 'resetBaseline' | 'revertToBaseline';
