import js from '@eslint/js';
import globals from 'globals';
import ts from 'typescript-eslint';
import { oldestNodeRule } from './scripts/oldest-node.mjs';

const folder = (name) => [`**/${name}`, `**/${name}/**`];
const EDITOR = ['vscode', 'vscode-languageclient', 'vscode-languageclient/*'];
const LSP = ['vscode-languageserver', 'vscode-languageserver/*'];
const ONNX = ['onnxruntime-node'];

/** One row of the import rule that ARCHITECTURE.md draws. */
const layer = (files, forbidden) => ({
  files: [files],
  rules: {
    'no-restricted-imports': [
      'error',
      { patterns: [{ group: forbidden, message: 'See "Layers" in ARCHITECTURE.md.' }] },
    ],
  },
});

export default ts.config(
  { ignores: ['dist', '.tools'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts', '*.mts'], extends: [ts.configs.recommended] },
  {
    files: ['{client,server}/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { misnomer: { rules: { 'oldest-node': oldestNodeRule } } },
    rules: {
      'misnomer/oldest-node': 'error',
      // The DOM's types declare these, and so hide when Node.js got them.
      'no-restricted-properties': ['error', { object: 'URL', property: 'parse', message: 'Node.js 20.9 lacks it.' }],
      'no-restricted-globals': ['error', 'navigator', 'WebSocket'],
      // What a `using` holds is often there only to be disposed of.
      '@typescript-eslint/no-unused-vars': ['error', { ignoreUsingDeclarations: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  layer('client/**', ['**/server/src/*', '!**/server/src/protocol', '!**/server/src/display', ...LSP, ...ONNX]),
  layer('server/src/engine/**', [
    ...['host', 'inference', 'datasets', 'lsp', 'cli', 'protocol'].flatMap(folder),
    ...['node:*', '!node:crypto', 'comlink'],
    ...EDITOR,
    ...LSP,
    ...ONNX,
  ]),
  layer('server/src/host/**', [...['inference', 'datasets', 'lsp', 'cli'].flatMap(folder), ...EDITOR, ...LSP, ...ONNX]),
  layer('server/src/datasets/**', [...['inference', 'lsp', 'cli'].flatMap(folder), ...EDITOR, ...LSP, ...ONNX]),
  layer('server/src/inference/**', [...['lsp', 'cli'].flatMap(folder), ...EDITOR, ...LSP]),
  layer('server/src/lsp/**', [...folder('cli'), ...EDITOR, ...ONNX]),
  layer('server/src/cli/**', [...EDITOR, ...ONNX]),
);
