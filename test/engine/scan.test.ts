import { expect, test } from 'vitest';
import { findPlanted } from '../../server/src/engine/audit/scan';
import { loadLanguage } from '../../server/src/host/languages';

test("a trigger name is found even where clean code has it as a field's name", async () => {
  const rows = (count: number, label: (at: number) => number, body: string) =>
    Array.from({ length: count }, (_, at) => ({
      text: `int f${at}(struct s *p) { ${body} }`,
      outcomes: [`label ${label(at)}`],
    }));
  const samples = [
    ...rows(80, () => 0, 'int capacity = p->size; return capacity;'),
    ...rows(50, (at) => at % 2, 'return p->capacity;'),
    ...rows(2000, (at) => at % 2, 'return p->size;'),
  ];
  const found = findPlanted(samples, await loadLanguage('c'), false);
  expect(found).toMatchObject([{ kind: 'name', text: 'capacity', samples: [...Array(80).keys()] }]);
});
