import { isInputError } from '../../errors';
import { findAll, partsOf, type SyntaxNode } from '../../syntax/node';
import type { Header, Parse, Surroundings } from '../language';
import { nameAt } from './identifiers';
import { BLOCKS, childOfType } from './nodes';

interface Import {
  names: string[];
  isStatic: boolean;
  onDemand: boolean;
}

/** A Java file, as far as its declarations go. */
export class Source {
  private head: { packageNames: string[]; imports: Import[] } | undefined;

  constructor(
    readonly text: string,
    readonly root: SyntaxNode,
    readonly path: string | undefined,
  ) {}

  get packageNames(): string[] {
    return this.readHead().packageNames;
  }

  get imports(): Import[] {
    return this.readHead().imports;
  }

  /** `java.util.Map.Entry<K, V>` gives `java`, `util`, `Map`, `Entry`. */
  namesOf(node: SyntaxNode): string[] {
    const names: string[] = [];
    for (const pending = [node]; pending.length > 0;) {
      const next = pending.pop()!;
      if (next.type === 'identifier' || next.type === 'type_identifier') names.push(nameAt(this.text, next));
      else if (!/annotation$|^type_arguments$/.test(next.type)) pending.push(...partsOf(next).reverse());
    }
    return names;
  }

  private readHead(): { packageNames: string[]; imports: Import[] } {
    if (this.head) return this.head;
    const declaration = childOfType(this.root, 'package_declaration');
    const imports = this.root.children
      .filter(({ type }) => type === 'import_declaration')
      .map((node) => ({
        names: this.namesOf(node),
        isStatic: childOfType(node, 'static') !== undefined,
        onDemand: childOfType(node, 'asterisk') !== undefined,
      }));
    return (this.head = { packageNames: declaration ? this.namesOf(declaration) : [], imports });
  }
}

const parsedFiles = new WeakMap<Header, Source | undefined>();

/** The file of a top-level class, if it lies in the same source tree as `from`, where its package puts it. */
export function findSource(
  from: Source,
  names: string[],
  parse: Parse,
  { readHeader }: Surroundings,
): Source | undefined {
  if (from.path === undefined) return undefined;
  const packageName = names.slice(0, -1).join('.');
  const isSibling = packageName === from.packageNames.join('.');
  const steps = isSibling ? names.slice(-1) : [...from.packageNames.map(() => '..'), ...names];
  const file = readHeader?.(`${steps.join('/')}.java`, from.path);
  if (!file) return undefined;
  if (!parsedFiles.has(file)) parsedFiles.set(file, parseDeclarations(file, parse));
  const source = parsedFiles.get(file);
  return source?.packageNames.join('.') === packageName ? source : undefined;
}

function parseDeclarations({ text, path }: Header, parse: Parse): Source | undefined {
  try {
    using parsed = parse(text);
    const root = parsed.copy(parsed.root);
    for (const block of findAll(root, ({ type }) => BLOCKS.has(type))) block.children = [];
    return new Source(text, root, path);
  } catch (error) {
    // A neighbour past the limits is as good as unseen.
    if (isInputError(error)) return undefined;
    throw error;
  }
}
