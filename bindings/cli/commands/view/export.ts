import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../failure.js';
import { isSameFile } from '../../io/input.js';
import { inFolder, type OutputFile, writeFiles } from '../../io/output.js';
import { PAGE_NAME, type Site } from './site.js';

export async function exportSite({ page, files }: Site, folder: string, force?: boolean): Promise<void> {
  if (folder === '-') throw new UsageError('the viewer is a folder of files, and cannot go to standard output');
  const replaces = inFolder(force);
  const outputs: OutputFile[] = [];
  for (const [name, source] of files) {
    const path = join(folder, name);
    if (typeof source !== 'string') outputs.push({ path, content: source, replaces });
    else if (!(await isSameFile(source, path))) outputs.push({ path, content: () => readFile(source), replaces });
  }
  // Last, so that the page never names a file that is not there yet.
  outputs.push({ path: join(folder, PAGE_NAME), content: page, replaces });
  await writeFiles(outputs);
}
