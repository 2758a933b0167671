import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isDraftName } from '../../io/drafts.js';
import { findFile, isSameFile } from '../../io/input.js';

export interface Listing {
  names: string[];
  /** What cannot be copied, and why. */
  passedOver: [name: string, reason: string][];
}

/** The files under `root`, without `skipped`, which may be the output of an earlier run. */
export async function listFiles(root: string, skipped?: string): Promise<Listing> {
  const { names, passedOver }: Listing = { names: [], passedOver: [] };
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
      const name = folder + entry.name;
      if (skipped !== undefined && (await isSameFile(join(root, name), skipped))) continue;
      const stats = await findFile(join(root, name));
      if (entry.isDirectory()) folders.push(`${name}/`);
      else if (isDraftName(entry.name)) passedOver.push([name, 'it is a draft that an interrupted run left behind']);
      else if (stats?.isFile()) names.push(name);
      else if (stats === undefined) passedOver.push([name, 'it is a link that leads nowhere']);
      else passedOver.push([name, stats.isDirectory() ? 'it is a link to a folder' : 'it is not a plain file']);
    }
  }
  return { names: names.sort(), passedOver };
}
