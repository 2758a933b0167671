import { readFile } from 'node:fs/promises';
import { UsageError } from '../../failure.js';
import { isSameFile } from '../../io/input.js';
import { inFolder, type OutputFile, writeFiles } from '../../io/output.js';
import { PAGE_NAME, type Site } from './site.js';

export async function exportSite({ page, files }: Site, folder: string, force?: boolean): Promise<void> {
  if (folder === '-') throw new UsageError('the viewer is a folder of files, and cannot go to standard output');
  const outputs: OutputFile[] = [];
  for (const [name, source] of files) {
    const place = inFolder(folder, name, force);
    if (typeof source !== 'string') outputs.push({ ...place, content: source });
    else if (!(await isSameFile(source, place.path))) outputs.push({ ...place, content: () => readFile(source) });
  }
  // Last, so that the page never names a file that is not there yet.
  outputs.push({ ...inFolder(folder, PAGE_NAME, force), content: page });
  await writeFiles(outputs);
}
