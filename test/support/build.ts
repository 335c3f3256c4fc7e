import { execFileSync } from 'node:child_process';

/** Tests run the bundles that users run, so they are rebuilt first. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
