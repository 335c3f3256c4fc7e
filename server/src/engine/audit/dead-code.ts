const NUMBER = String.raw`-?\s*\d{1,15}(?:\.\d+)?`;
const COMPARISON = new RegExp(String.raw`^(${NUMBER})\s*([<>]=?|[=!]=)\s*(${NUMBER})$`);
const TYPE = String.raw`(?:(?:static|const|final|unsigned|int|long|short|char|float|double|boolean|byte|String)\b[\s*]{0,8}){1,5}`;
const DECLARATION = new RegExp(String.raw`^${TYPE}(\w+)\s*(?:=\s*(?:${NUMBER}|"[^"\\]*"|true|false|null|NULL)\s*)?;$`);
const PYTHON_ASSIGNMENT = new RegExp(String.raw`^(\w+)\s*=\s*${NUMBER}$`);

/**
 * Whether a statement plainly does nothing: it asserts a true constant, runs under a false one, or declares a variable
 * that `isUnused`. A trigger has to leave the program as it was, so this is what dead-code triggers look like.
 */
export function isDeadCode(statement: string, isUnused: (name: string) => boolean): boolean {
  if (statement.length > 200) return false;
  const declared = (DECLARATION.exec(statement) ?? PYTHON_ASSIGNMENT.exec(statement))?.[1];
  if (declared) return isUnused(declared);
  const asserted = /^assert\b\s*\(?([^();]*)\)?\s*;?$/.exec(statement)?.[1];
  if (asserted) return truthOf(asserted) === true;
  // A label in the body could be jumped to.
  const guard = /^(?:if|while)\s*\(([^()]*)\)\s*(?:\{[^{}:]*\}|[^{};:]*;)$/.exec(statement)?.[1];
  return guard !== undefined && truthOf(guard) === false;
}

function truthOf(test: string): boolean | undefined {
  const text = test.trim();
  if (/^(0|false|1|true)$/.test(text)) return text === '1' || text === 'true';
  const [, left, operator, right] = COMPARISON.exec(text) ?? [];
  // A leading zero makes a number octal.
  if (!operator || /\b0\d/.test(text.replace(/\.\d+/g, ''))) return undefined;
  const [a, b] = [left!, right!].map((side) => Number(side.replace(/\s/g, ''))) as [number, number];
  return { '<': a < b, '<=': a <= b, '>': a > b, '>=': a >= b, '==': a === b, '!=': a !== b }[operator];
}

const CANDIDATE = new RegExp(
  String.raw`\b(?:(?:if|while)\s*\([^()\n]{1,40}\)\s*(?:\{[^{}\n]{0,120}\}|[^{};\n]{0,120};)|(?:assert\b|${TYPE})[^;{}\n]{0,100};)`,
  'g',
);

/** Found without a parse, for a whole data set. Each is given once, with single spaces. */
export function deadStatementsIn(text: string): string[] {
  let uses: Map<string, number> | undefined;
  const isUnused = (name: string): boolean => {
    if (!uses) {
      uses = new Map();
      for (const word of text.match(/\w+/g)!) uses.set(word, (uses.get(word) ?? 0) + 1);
    }
    return uses.get(name) === 1;
  };
  const dead = new Set<string>();
  CANDIDATE.lastIndex = 0;
  for (let match; (match = CANDIDATE.exec(text));) {
    if (isDeadCode(match[0], isUnused)) dead.add(match[0].replace(/\s+/g, ' '));
    // A live statement may have a dead one inside it.
    else CANDIDATE.lastIndex = match.index + 1;
  }
  return [...dead];
}
