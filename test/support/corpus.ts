import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** Real third-party files are not part of the project. KINEVOX_CORPUS names a folder of them. */
export const hasCorpus = Boolean(process.env.KINEVOX_CORPUS);

export const corpusPath = (...parts) => resolve(process.env.KINEVOX_CORPUS, ...parts);
export const readCorpus = (...parts) => readFileSync(corpusPath(...parts));
export const listCorpus = (folder, ending) =>
  hasCorpus ? readdirSync(corpusPath(folder)).filter((name) => name.endsWith(ending)) : [];
