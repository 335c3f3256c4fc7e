import * as vscode from 'vscode';
import type {
  ProgressToken,
  WorkDoneProgressBegin,
  WorkDoneProgressEnd,
  WorkDoneProgressReport,
} from 'vscode-languageclient';
import { inert } from '../../server/src/display';
import { ClientCommand, ServerCommand } from '../../server/src/protocol';
import type { Focus } from './focus';
import { isEnabled } from './settings';

/** The model in use for the active file. A click picks another. */
export function registerStatus(focus: Focus): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem('misnomer.model', vscode.StatusBarAlignment.Right, 50);
  item.name = 'Misnomer Model';
  item.command = ClientCommand.pickModel;

  const listener = focus.onDidSettle(async ({ models }) => {
    const choice = await models;
    if (choice === undefined) return;
    if (choice === null || !isEnabled()) return item.hide();
    const model = choice.available.find(({ id }) => id === choice.selected);
    const name = inert(model?.name ?? choice.selected);
    item.text = `$(${choice.problem ? 'warning' : 'beaker'}) ${name}`;
    item.tooltip =
      choice.problem ?? ['Misnomer: pick a model', model?.description, ...(model?.caveats ?? [])].join('\n');
    item.accessibilityInformation = { label: `Misnomer model: ${name}`, role: 'button' };
    item.backgroundColor = choice.problem ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  });
  return [item, listener];
}

/** The server's progress. VS Code's own indicator hides its Cancel button in a closed notification; a click on this one cancels. */
export class WorkIndicator implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('misnomer.work', vscode.StatusBarAlignment.Right, 51);
  private readonly jobs = new Map<ProgressToken, { title: string; message?: string }>();

  constructor() {
    this.item.name = 'Misnomer Progress';
    this.item.command = ServerCommand.cancel;
    this.item.tooltip = 'Misnomer: cancel';
  }

  show(token: ProgressToken, value: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): void {
    const known = this.jobs.get(token);
    if (value.kind === 'begin') this.jobs.set(token, { title: value.title });
    else if (value.kind === 'end') this.jobs.delete(token);
    else if (known) known.message = value.message;

    const [job] = this.jobs.values();
    if (!job) return this.item.hide();
    this.item.text = `$(loading~spin) ${inert(job.message ? `${job.title}: ${job.message}` : job.title)} $(close)`;
    this.item.show();
  }

  /** For when the server stops, and so will never report an end. */
  clear(): void {
    this.jobs.clear();
    this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }
}
