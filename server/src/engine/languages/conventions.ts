export function camelCase(subtokens: readonly string[]): string {
  return subtokens.map((part, index) => (index === 0 ? part : part.charAt(0).toUpperCase() + part.slice(1))).join('');
}

export function snakeCase(subtokens: readonly string[]): string {
  return subtokens.join('_');
}
