import { c } from './c';
import { java } from './java';
import { LANGUAGE_IDS, type LanguageId, type LanguageRules } from './language';
import { python } from './python';

export const LANGUAGES: Record<LanguageId, { title: string; extensions: string[]; rules: LanguageRules }> = {
  java: { title: 'Java', extensions: ['.java'], rules: java },
  c: { title: 'C', extensions: ['.c', '.h'], rules: c },
  python: { title: 'Python', extensions: ['.py'], rules: python },
};

export function languageOfPath(path: string): LanguageId | undefined {
  const name = path.toLowerCase();
  return LANGUAGE_IDS.find((id) => LANGUAGES[id].extensions.some((extension) => name.endsWith(extension)));
}
