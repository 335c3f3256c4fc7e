import { InputError, isInputError } from '../engine/errors';
import { LANGUAGES } from '../engine/languages/catalogue';
import type { LanguageId } from '../engine/languages/language';
import type { Manifest } from '../engine/models/manifest';
import { bundledModels, DEFAULT_MODELS, findModel } from '../host/models';
import type { ModelChoice, ModelSummary } from '../protocol';
import { ActiveModel, type ModelContext } from './active-model';
import type { Settings } from './settings';

/** The value of `compareWith` that asks for no second model. */
const NONE = 'none';

/** Turns settings into models. It tells of each problem once, however many requests run into it. */
export class Models {
  private readonly active = new Map<string, ActiveModel>();
  private readonly unfindable = new Map<string, string>();
  private readonly bundled = bundledModels().map(({ manifest }) => manifest);

  constructor(
    private readonly settings: Settings,
    /** Folders in the settings are relative to this. */
    private readonly root: string | undefined,
    private readonly context: ModelContext,
  ) {}

  selected(language: LanguageId): ActiveModel | undefined {
    return this.find(this.selectedId(language), language);
  }

  compared(language: LanguageId): ActiveModel | undefined {
    const id = this.comparedId(language);
    return id === undefined ? undefined : this.find(id, language);
  }

  problemOf(language: LanguageId): string | undefined {
    return this.selected(language)?.problem ?? this.unfindable.get(keyOf(this.selectedId(language), language));
  }

  choice(language: LanguageId): ModelChoice {
    const [selected, compared] = [this.selectedId(language), this.comparedId(language)];
    const bundled = this.bundled.map(({ name }) => name);
    const ids = new Set([...bundled, ...this.settings.modelFolders, selected, compared ?? selected]);
    const available = [...ids].flatMap((id) => {
      const manifest = this.find(id)?.manifest;
      return manifest && (manifest.language ?? language) === language ? [summaryOf(id, manifest)] : [];
    });
    return { language, available, selected, compared, problem: this.problemOf(language) };
  }

  private selectedId(language: LanguageId): string {
    return this.settings.model[language] || DEFAULT_MODELS[language];
  }

  /** Unless the settings say otherwise: the selected model's twin, or a bundled model whose twin it is. */
  private comparedId(language: LanguageId): string | undefined {
    const [selected, chosen] = [this.selectedId(language), this.settings.compareWith[language]];
    if (chosen === NONE) return undefined;
    const taskOf = (id: string): string | undefined => this.find(id)?.manifest.task;
    if (chosen && chosen !== selected && taskOf(chosen) === taskOf(selected)) return chosen;
    const { bundled } = this;
    const twin = this.selected(language)?.manifest.twin;
    return (bundled.find(({ name }) => name === twin) ?? bundled.find(({ twin }) => twin === selected))?.name;
  }

  private find(id: string, language?: LanguageId): ActiveModel | undefined {
    try {
      const model = this.active.get(id) ?? new ActiveModel(findModel(id, this.root), this.context);
      this.active.set(id, model);
      const { name, language: reads } = model.manifest;
      if (language && reads && reads !== language) {
        throw new InputError(`${name} reads ${LANGUAGES[reads].title}, not ${LANGUAGES[language].title}.`);
      }
      if (this.unfindable.delete(keyOf(id, language))) this.context.onHealthChange(undefined);
      return model;
    } catch (error) {
      if (!isInputError(error)) throw error;
      const problem = `Misnomer can't use the model. ${error.message}`;
      const told = [...this.unfindable.values()].includes(problem);
      this.unfindable.set(keyOf(id, language), problem);
      if (!told) this.context.onHealthChange(problem);
      return undefined;
    }
  }
}

function keyOf(id: string, language: LanguageId | undefined): string {
  return `${language}:${id}`;
}

function summaryOf(id: string, manifest: Manifest): ModelSummary {
  const { name, task, description } = manifest;
  return { id, name, task, description, caveats: caveatsOf(manifest), labels: labelsOf(manifest) };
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
