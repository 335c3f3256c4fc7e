// An ESLint rule that refuses any API of Node.js that the oldest supported VS Code lacks. The type checker can't,
// since @types/node describes the last release of Node.js 20. But its comments say when each API arrived.
import ts from 'typescript';

/** The Node.js inside VS Code 1.91, the oldest that `engines.vscode` admits. */
const OLDEST_NODE = '20.9.0';

const isNewer = (version) => version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) > 0;

/** The releases that brought a name, from a comment such as `@since v21.7.0, v20.12.0`. */
function releasesOf(symbol, checker) {
  const original = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const since = original.getJsDocTags(checker).find(({ name }) => name === 'since');
  const isNodes = original.declarations?.some((it) => it.getSourceFile().fileName.includes('/@types/node/'));
  return (isNodes && ts.displayPartsToString(since?.text).match(/\d+\.\d+\.\d+/g)) || [];
}

export const oldestNodeRule = {
  create(context) {
    const { program, getSymbolAtLocation } = context.sourceCode.parserServices;
    const checker = program.getTypeChecker();
    return {
      Identifier(node) {
        const symbol = getSymbolAtLocation(node);
        if (symbol && releasesOf(symbol, checker).some(isNewer)) {
          context.report({
            node,
            message: `${node.name} is newer than Node.js ${OLDEST_NODE}, which VS Code may run.`,
          });
        }
      },
    };
  },
};
