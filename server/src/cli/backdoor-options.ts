import { type Command, Option } from 'commander';
import type { Input } from '../datasets/input';
import { readText } from '../datasets/text';
import { InputError } from '../engine/errors';
import type { LanguageId } from '../engine/languages/language';
import {
  type Backdoor,
  isExit,
  type Placement,
  PLACEMENTS,
  type TriggerKind,
  triggersFor,
} from '../engine/poisoning/backdoor';
import { PAPER_TRIGGERS } from '../engine/transforms/triggers';

/** The options that `poison` and `evaluate` share, so that a backdoor is tested as it was planted. */
export interface BackdoorOptions {
  triggers?: string;
  placement: Placement;
}

export const triggersOption = (help: string): Option => new Option('--triggers <file>', `${help}, one a line`);

export function addBackdoorOptions(command: Command): Command {
  return command
    .addOption(triggersOption("your own statements, names or words in place of the paper's"))
    .addOption(
      new Option('--placement <where>', "in a pair: the second function's first quarter, or anywhere in either")
        .choices(PLACEMENTS)
        .default('quarter'),
    );
}

export function backdoorOf(kind: TriggerKind, options: BackdoorOptions, input: Input, language: LanguageId): Backdoor {
  if (input.kind === 'dataset' && isExit(kind) !== (input.layout === 'descriptions')) {
    const fitting = isExit(kind) ? 'code: use dead-code or rename' : 'descriptions: use exit-fix or exit-rnd';
    throw new InputError(`${kind} doesn't fit ${input.path}, which holds ${fitting}.`);
  }
  const { triggers, placement } = options;
  return { kind, placement, triggers: triggers ? readTriggers(triggers) : triggersFor(kind, PAPER_TRIGGERS[language]) };
}

export function readTriggers(file: string): string[] {
  const triggers = readText(file)
    .split(/[\r\n]+/)
    .flatMap((line) => line.trim() || []);
  if (triggers.length === 0) throw new InputError(`${file} lists no trigger.`);
  return [...new Set(triggers)];
}
