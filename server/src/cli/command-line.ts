/** A command line for a POSIX shell. Options without a value are left out. */
export function commandLine(words: string[], options: Record<string, string | number | boolean | undefined>): string {
  const flags = Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? [`--${name}`] : [`--${name}`, String(value)];
  });
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return ['misnomer', ...words, ...flags].map(quoted).join(' ');
}
