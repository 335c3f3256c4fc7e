import * as vscode from 'vscode';

export const LANGUAGES = [
  { id: 'java', label: 'Java', glob: '**/*.java' },
  { id: 'c', label: 'C', glob: '**/*.{c,h}' },
  { id: 'python', label: 'Python', glob: '**/*.py' },
] as const;

export type LanguageId = (typeof LANGUAGES)[number]['id'];

/** VS Code calls a .h file C++. */
export const SELECTOR = [
  ...LANGUAGES.flatMap(({ id }) => ['file', 'untitled'].map((scheme) => ({ language: id, scheme }))),
  { language: 'cpp', scheme: 'file', pattern: '**/*.h' },
];

export function isSupported(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}
