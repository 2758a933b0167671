import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../failure.js';
import { isSameFile } from '../../io/input.js';
import { type OutputFile, writeFiles } from '../../io/output.js';
import { addressOf, PAGE_NAME, type Site, shownFileOf, USER_FOLDER } from './site.js';

/** Replaces an earlier export, which its page gives away, and no file of anybody else's. */
export async function exportSite({ page, files }: Site, folder: string): Promise<void> {
  if (folder === '-') throw new UsageError('the viewer is a folder of files, and cannot go to standard output');
  const pagePath = join(folder, PAGE_NAME);
  const shownBefore = shownFileOf(await readFile(pagePath, 'utf8').catch(() => ''));
  const replacing = (name: string) => {
    const isOurs = name.startsWith(USER_FOLDER) ? addressOf(name) === shownBefore : shownBefore !== undefined;
    return isOurs ? 'earlier' : 'nothing';
  };
  const outputs: OutputFile[] = [];
  for (const [name, source] of files) {
    const path = join(folder, name);
    if (typeof source !== 'string') outputs.push({ path, content: source, replaces: replacing(name) });
    else if (!(await isSameFile(source, path))) {
      outputs.push({ path, content: () => readFile(source), replaces: replacing(name) });
    }
  }
  // Last, so that the page never names a file that is not there yet.
  outputs.push({ path: pagePath, content: page, replaces: replacing(PAGE_NAME) });
  await writeFiles(outputs, { onStranger: 'name a new folder, or that of an earlier export' });
}
