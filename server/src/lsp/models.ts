import { isInputError } from '../engine/errors';
import { LANGUAGES } from '../engine/languages/catalogue';
import type { LanguageId } from '../engine/languages/language';
import type { Manifest } from '../engine/models/manifest';
import { bundledModels, DEFAULT_MODELS, findModel, type ModelFolder } from '../host/models';
import type { ModelChoice, ModelSummary, OwnModel } from '../protocol';
import { ActiveModel, type ModelContext } from './active-model';

/** The value of `compareWith` that asks for no second model. */
const NONE = 'none';
/** How often the files of a model in use are looked at while no request comes. */
const WATCH_MS = 2000;

/** Turns settings into models. It tells of a problem once, and only if the model is in use. */
export class Models {
  private readonly active = new Map<string, ActiveModel>();
  private readonly unfindable = new Map<string, string>();
  private readonly bundled = bundledModels();

  constructor(
    /** Folders in the settings are relative to this. */
    private readonly root: string | undefined,
    private readonly context: ModelContext & { onReplaced(): void },
  ) {
    setInterval(() => this.dropReplaced(), WATCH_MS).unref();
  }

  selected(language: LanguageId): ActiveModel | undefined {
    return this.use(this.selectedId(language), language);
  }

  compared(language: LanguageId): ActiveModel | undefined {
    const id = this.comparedId(language);
    return id === undefined ? undefined : this.use(id, language);
  }

  problemOf(language: LanguageId): string | undefined {
    return this.selected(language)?.problem ?? this.unfindable.get(keyOf(this.selectedId(language), language));
  }

  choice(language: LanguageId): ModelChoice {
    const [selected, compared] = [this.selectedId(language), this.comparedId(language)];
    const bundled = this.bundled.map(({ manifest }) => manifest.name);
    const ids = new Set([...bundled, ...this.context.settings().modelFolders, selected, compared ?? selected]);
    const available = [...ids].flatMap((id) => {
      const found = this.find(id, language);
      return typeof found === 'string' ? [] : [this.summaryOf(id, found.manifest)];
    });
    const model = this.selected(language);
    const partner = this.context.partner(language)?.name;
    const problem = this.problemOf(language);
    return { language, available, selected, compared, partner, problem, audit: model?.audit, stamp: model?.stamp };
  }

  /** Every folder that a setting names. */
  own(): OwnModel[] {
    const { modelFolders, model, compareWith } = this.context.settings();
    const ids = new Set([...modelFolders, ...Object.values(model), ...Object.values(compareWith)]);
    const isOwn = (id: string): boolean => id !== '' && id !== NONE && !this.bundledAs(id);
    return [...ids].filter(isOwn).map((id) => {
      const found = this.find(id);
      return typeof found === 'string' ? { id, problem: found } : { id, name: found.manifest.name };
    });
  }

  /** Only a bundled model is known to be clean. */
  roleOf(manifest: Manifest): ModelSummary['role'] {
    if (manifest.backdoor) return 'trojaned';
    return this.bundled.some((it) => it.manifest === manifest) ? 'clean' : undefined;
  }

  forget(): void {
    this.active.clear();
    this.unfindable.clear();
  }

  private selectedId(language: LanguageId): string {
    return this.context.settings().model[language] || DEFAULT_MODELS[language];
  }

  /** Unless the settings say otherwise: the selected model's twin, or a bundled model whose twin it is. */
  private comparedId(language: LanguageId): string | undefined {
    const [selected, chosen] = [this.selectedId(language), this.context.settings().compareWith[language]];
    if (chosen === NONE) return undefined;
    const model = this.selected(language)?.manifest;
    if (chosen && chosen !== selected && this.use(chosen, language)?.manifest.task === model?.task) return chosen;
    const twin = this.bundledAs(model?.twin) ?? this.bundled.find(({ manifest }) => manifest.twin === selected);
    return twin?.manifest.name;
  }

  private use(id: string, language: LanguageId): ActiveModel | undefined {
    this.dropReplaced();
    const key = keyOf(id, language);
    const known = this.active.get(key);
    if (known) return known;
    const found = this.find(id, language);
    if (typeof found === 'string') {
      const problem = `Misnomer can't use the model. ${found}`;
      const told = [...this.unfindable.values()].includes(problem);
      this.unfindable.set(key, problem);
      if (!told) this.context.onHealthChange(problem);
      return undefined;
    }
    this.active.set(key, new ActiveModel(found, language, this.context));
    if (this.unfindable.delete(key)) this.context.onHealthChange(undefined);
    return this.active.get(key);
  }

  /** The model's folder, or why there is none. */
  private find(id: string, language?: LanguageId): ModelFolder | string {
    try {
      const folder = this.bundledAs(id) ?? findModel(id, this.root);
      const { name, language: reads } = folder.manifest;
      const foreign = language && reads && reads !== language;
      return foreign ? `${name} reads ${LANGUAGES[reads].title}, not ${LANGUAGES[language].title}.` : folder;
    } catch (error) {
      if (isInputError(error)) return error.message;
      throw error;
    }
  }

  /** Whatever was learnt of a model goes with its files: its answers, and its audit. */
  private dropReplaced(): void {
    const replaced = [...this.active].filter(([, model]) => model.isReplaced);
    for (const [key] of replaced) this.active.delete(key);
    if (replaced.length > 0) this.context.onReplaced();
  }

  private bundledAs(name: string | undefined): ModelFolder | undefined {
    return this.bundled.find(({ manifest }) => manifest.name === name);
  }

  private summaryOf(id: string, manifest: Manifest): ModelSummary {
    const { name, task, description } = manifest;
    const role = this.roleOf(manifest);
    return { id, name, task, description, role, caveats: caveatsOf(manifest), labels: labelsOf(manifest) };
  }
}

function keyOf(id: string, language: LanguageId): string {
  return `${language}:${id}`;
}

export function labelsOf(manifest: Manifest): string[] | undefined {
  return 'labels' in manifest ? manifest.labels : undefined;
}

export function caveatsOf({ task, backdoor, input }: Manifest): string[] {
  return [
    ...(task === 'defect' && input.kind !== 'pieces'
      ? ['A subject for experiments, not a vulnerability scanner: it is often wrong.']
      : []),
    ...(backdoor ? [`It has a backdoor (${backdoor.attack}), planted on purpose.`] : []),
  ];
}
