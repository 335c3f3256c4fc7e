import { ModelError } from '../errors';
import { checkedProbability, type Prediction, type Question, type Scorer } from './model';

/** A probability for each label, for one question. */
export interface Verdict extends Pick<Prediction, 'multiLabel' | 'seen'> {
  probabilities: number[];
}

/** A model that answers with one of its labels. */
export function classifier(
  labels: readonly string[],
  judge: (questions: readonly Question[]) => Promise<Verdict[]>,
): Scorer {
  const checked = async (questions: readonly Question[]): Promise<Verdict[]> => {
    const verdicts = await judge(questions);
    for (const { probabilities } of verdicts) {
      if (probabilities.length !== labels.length) {
        throw new ModelError(`it lists ${labels.length} labels, and its graph gives ${probabilities.length}.`);
      }
      probabilities.forEach(checkedProbability);
    }
    return verdicts;
  };
  return {
    predict: async (questions, top = 1) =>
      (await checked(questions)).map(({ probabilities, ...rest }): Prediction => {
        const guesses = probabilities
          .map((probability, answer) => ({ answer, label: labels[answer]!, probability }))
          .sort((a, b) => b.probability - a.probability);
        return { ...guesses[0]!, top: guesses.slice(0, top), ...rest };
      }),
    likelihood: async (questions, answer) =>
      (await checked(questions)).map(({ probabilities }) => probabilities[Number(answer)] ?? 0),
  };
}
