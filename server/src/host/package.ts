import { createRequire } from 'node:module';
import path from 'node:path';

const root = path.dirname(createRequire(__filename).resolve('misnomer/package.json'));

/** A file that ships with Misnomer. It is found the same way from the sources and from the bundles. */
export function packageFile(...parts: string[]): string {
  return path.join(root, ...parts);
}
