import { existsSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/data';

const conda = (name: string, spec: string) => `micromamba create -y -p .tools/${name} -c conda-forge ${spec}`;

const TOOLS = {
  CODE_SERVER: [path.join(ROOT, '.tools', 'code-server'), conda('code-server', 'code-server=4.114.0')],
  NVIM: [path.join(ROOT, '.tools', 'nvim', 'bin', 'nvim'), conda('nvim', 'nvim')],
  JDK_SOURCES: ['/usr/lib/jvm/default-java/lib/src.zip', 'apt-get install openjdk-17-source'],
  CHROMIUM: ['/usr/bin/chromium', 'apt-get install chromium fonts-dejavu-core'],
};

/** Where a real editor, a browser or real code is installed. The variable MISNOMER_<NAME> names another place. */
export function tool(name: keyof typeof TOOLS): string {
  const [usual, install] = TOOLS[name];
  const place = process.env[`MISNOMER_${name}`] ?? usual;
  if (existsSync(place)) return place;
  throw new Error(`The editor tests need ${place}. Install it with\n    ${install}\nor set MISNOMER_${name}.`);
}
