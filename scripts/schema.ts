// Writes the JSON schema that editors complete misnomer.json with.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { manifestJsonSchema } from '../server/src/engine/models/manifest';

const file = path.join(import.meta.dirname, '..', 'media', 'manifest.schema.json');
writeFileSync(file, `${JSON.stringify(manifestJsonSchema(), undefined, 2)}\n`);
