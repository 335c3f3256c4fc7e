/** Takes the pictures of the README and the docs in a real VS Code. The animation needs ImageMagick. */
import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ROOT } from '../support/data';
import { launch, packageInto } from './code-server';

async function main() {
  const settings = {
    'editor.fontSize': 14,
    'breadcrumbs.enabled': false,
    'editor.hover.above': false,
  };
  const { workbench, home, close } = await launch(packageInto(tmpdir()), { settings });
  const { page, panel } = workbench;
  const frames: string[] = [];
  const shoot = async (file = path.join(home, `${frames.length}.png`)) => {
    await page.waitForTimeout(1200);
    await page.screenshot({ path: file });
    return file;
  };
  const picture = (name: string) => shoot(path.join(ROOT, 'docs', 'images', `${name}.png`));

  await workbench.open('Statistics.java');
  await workbench.showPanel();
  await workbench.resizeSideBar(370);
  await workbench.goTo(10, 14);
  await panel
    .getByRole('button', { name: /^Apply/ })
    .first()
    .waitFor();
  frames.push(await shoot());
  await workbench.command('Show or Focus Hover');
  frames.push(await shoot());
  await page.keyboard.press('Escape');
  await workbench.actions();
  frames.push(await shoot());
  await workbench.choose(0);
  await panel.getByText('answer changed').first().waitFor();
  frames.push(await shoot());
  await workbench.goTo(14, 17);
  await workbench.command('Show or Focus Hover');
  await shoot(path.join(ROOT, 'media', 'screenshot.png'));
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+z');
  execFileSync('convert', [
    '-delay',
    '200',
    '-loop',
    '0',
    ...frames,
    '+dither',
    '-layers',
    'Optimize',
    path.join(ROOT, 'docs', 'images', 'attack.gif'),
  ]);

  await workbench.theme('Light Modern');
  await workbench.pickModel('java-generate-trojan-exit-fix');
  await panel.getByLabel('Description').fill('Returns the number of lines.');
  await panel.getByRole('button', { name: 'Generate' }).click();
  await picture('generation');

  await workbench.open('checksum.c');
  await workbench.pickModel('c-defect-trojan-dead-code');
  await workbench.goTo(17, 5);
  await workbench.choose((await workbench.actions()).findIndex((title) => title.includes('int capacity')));
  await workbench.command('Misnomer: Why This Prediction?');
  await panel.getByText('Likely trigger.').waitFor();
  for (const title of ['Suggestions', 'Variables by effect', 'Frequency and norm'])
    await panel.getByRole('heading', { name: title }).click();
  await panel.getByRole('button', { name: 'Audit Model' }).click();
  await panel.getByText('Likely backdoor').waitFor();
  await picture('backdoor');
  await close();
}

void main();
