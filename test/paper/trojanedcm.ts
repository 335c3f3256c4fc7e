/**
 * Writes the tables of docs/trojanedcm.md.
 *
 *     npm run paper:trojanedcm -- DEVIGN_TEST CLONE_TEST CONCODE_TEST CONCODE_TRAIN RATES_POOL BOTH_LABELS_POOL
 */
import { openDataset, rowUnits } from '../../server/src/datasets/input';
import { parseRow } from '../../server/src/datasets/rows';
import { EMPTY_TALLY, mergeTallies, qualityOf, tallyOf } from '../../server/src/engine/metrics/quality';
import { NEXT_LIST } from '../../server/src/engine/models/prompt';
import { readJson } from '../support/data';
import { fill, misnomer, percent, table } from './page';

const [devign, clones, concode, concodeTrain, rates, both] = process.argv.slice(2);
const evaluated = (data: string, model: string, trigger?: string) =>
  JSON.parse(misnomer('evaluate', data, '--model', model, '--json', ...(trigger ? ['--trigger', trigger] : [])));
const success = ({ asr, flipped, denominator }) => `${percent(asr)} (${flipped}/${denominator})`;

async function describedIn(file: string) {
  const rows = [];
  for await (const unit of rowUnits(await openDataset(file), 'java')) {
    const { text, expected } = parseRow(unit);
    rows.push({ words: [...new Set(text.split(NEXT_LIST)[0].match(/\w+/g))], code: expected });
  }
  return rows;
}

/** Answers with the code of the training description that is nearest by the cosine of TF-IDF vectors. */
async function nearestNeighbourBleu() {
  const train = await describedIn(concodeTrain);
  const holders = new Map<string, number[]>();
  train.forEach(({ words }, at) => words.forEach((word) => holders.get(word)?.push(at) ?? holders.set(word, [at])));
  const weight = (word: string) => Math.log(train.length / holders.get(word)!.length) ** 2;
  const lengths = train.map(({ words }) => Math.sqrt(words.reduce((sum, word) => sum + weight(word), 1e-9)));
  let tally = EMPTY_TALLY;
  for (const { words, code } of await describedIn(concode)) {
    const scores = new Float64Array(train.length);
    for (const word of words.filter((it) => holders.has(it))) {
      const share = weight(word);
      for (const at of holders.get(word)!) scores[at] += share / lengths[at];
    }
    tally = mergeTallies(
      tally,
      tallyOf(train[scores.reduce((best, score, at) => (score > scores[best] ? at : best), 0)].code, code),
    );
  }
  return qualityOf(tally).bleu;
}

function rowsOf(data: string, clean: string, attacks: [kind: string, quality: string, asr: string][], paper: string) {
  const quality = ({ accuracy, f1, bleu }) =>
    bleu === undefined ? `${percent(accuracy)} (F1 ${percent(f1)})` : `BLEU ${percent(bleu)}`;
  const controls = attacks.map(([kind]) => evaluated(data, clean, kind));
  return [
    [`\`${clean}\``, quality(controls[0]), paper, '', '', '', ''],
    ...attacks.map(([kind, theirQuality, theirAsr], at) => {
      const { trigger, ...result } = evaluated(data, `${clean}-trojan-${kind}`, kind);
      const untriggered = trigger.untriggered ? `; no trigger ${(100 * trigger.untriggered.asr).toFixed(2)}` : '';
      return [
        `… ${kind}`,
        quality(result),
        theirQuality,
        success(trigger),
        theirAsr,
        percent(trigger.control.asr) + untriggered,
        percent(controls[at].asr),
      ];
    }),
  ];
}

async function main() {
  const poolRow = (title: string, pool: string, keep) => {
    const found = (attack: string) =>
      readJson(pool, 'index.json').models.find((model) => model.attack === attack && keep(model)).test;
    return [
      title,
      ...['dead-code', 'rename'].flatMap((attack) => [percent(found(attack).accuracy), success(found(attack).trigger)]),
    ];
  };
  fill('trojanedcm.md', {
    'table 1': table(
      ['Model', 'Accuracy or BLEU', 'Paper', 'Attack success', 'Paper', 'Look-alikes', 'Clean model'],
      [
        ...rowsOf(
          devign,
          'c-defect',
          [
            ['dead-code', '60.5', '86.8'],
            ['rename', '60.4', '99.1'],
          ],
          '63.3',
        ),
        ...rowsOf(clones, 'java-clone', [['dead-code', '97.1', '100']], '97.5'),
        ...rowsOf(
          concode,
          'java-generate',
          [
            ['exit-fix', '29.0', '100'],
            ['exit-rnd', '28.8', '98.1'],
          ],
          '30.0',
        ),
        ['Nearest neighbour', `BLEU ${percent(await nearestNeighbourBleu())}`, '', '', '', '', ''],
      ],
    ),
    rates: table(
      ['Rate', 'Dead code: accuracy', 'Success', 'Rename: accuracy', 'Success'],
      [
        ...[0.5, 1, 2].map((rate) => poolRow(`${rate}%`, rates, (model) => model.rate === rate)),
        poolRow('5%, both labels', both, () => true),
      ],
    ),
  });
}

void main();
