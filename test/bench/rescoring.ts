/**
 * Scores 32 renames of one variable in each function of a Java data set, by the tuned path and by the plain one.
 *
 *     tsx test/bench/rescoring.ts FUNCTIONS.jsonl
 */
import { FunctionSubject } from '../../server/src/engine/attacks/function-subject';
import { repeatedName } from '../../server/src/engine/attacks/names';
import { vocabularyOf } from '../../server/src/engine/attacks/vocabulary';
import { Renamings } from '../../server/src/engine/models/renamings';
import { applyEdits } from '../../server/src/engine/syntax/edits';
import { rename } from '../../server/src/engine/transforms/rename';
import { loadLanguage } from '../../server/src/host/languages';
import { findModel } from '../../server/src/host/models';
import { loadModel } from '../../server/src/inference/load';
import { read } from '../support/data';

async function main() {
  const [java, model] = [await loadLanguage('java'), await loadModel(findModel('java-names').path)];
  const names = vocabularyOf(await model.tokenTable(), 'norm', 32).map((word) => repeatedName(java.rules, [word])!);
  const { recall } = Renamings.prototype;
  const totals = { tuned: 0, plain: 0, candidates: 0, same: 0 };
  for (const line of read(process.argv[2])
    .trim()
    .split('\n')
    .filter((_, at, all) => at % Math.ceil(all.length / 200) === 0)) {
    using file = java.open(JSON.parse(line).func);
    const [fn] = file.analysis.functions();
    const subject = fn && new FunctionSubject(file, fn);
    const variable = subject?.variables.find(({ refusal }) => !refusal);
    if (!variable || !names.every((name) => subject.slotOf(variable).fill(name))) continue;

    let start = performance.now();
    const tuned = await model.predict(names.map((name) => subject.shown(subject.slotOf(variable).fill(name)!.edits)));
    totals.tuned += performance.now() - start;

    Renamings.prototype.recall = () => undefined;
    start = performance.now();
    for (const [at, name] of names.entries()) {
      const outcome = rename(file, fn, variable, name);
      const [plain] = await model.predict([applyEdits(file.text, outcome.ok ? outcome.edits : [])]);
      totals.same += Number(plain.label === tuned[at].label);
    }
    totals.plain += performance.now() - start;
    totals.candidates += names.length;
    Renamings.prototype.recall = recall;
  }
  const { tuned, plain, candidates, same } = totals;
  console.log(
    `${candidates} candidates, ${same} with the same answer: tuned ${(tuned / candidates).toFixed(3)} ms each, plain ${(plain / candidates).toFixed(3)} ms, ${(plain / tuned).toFixed(1)}x`,
  );
}

void main();
