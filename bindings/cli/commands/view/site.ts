import { readdir, readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join, sep } from 'node:path';
import { aboutFile } from '../../failure.js';

/** All that the viewer consists of: for each path below the site's root, the file that holds its content. */
export interface Site {
  /** index.html, which names the user's file. */
  page: string;
  files: Map<string, string>;
}

export const PAGE_NAME = 'index.html';
const FILE_TAG = '<meta name="kinevox-file" content="';

export async function findSite(userFile: string | undefined): Promise<Site> {
  const folder = join(dirname(createRequire(import.meta.url).resolve('kinevox/package.json')), 'dist', 'viewer');
  const files = new Map<string, string>();
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    if (name !== PAGE_NAME && (await stat(path)).isFile()) files.set(name.replaceAll(sep, '/'), path);
  }
  const page = await readFile(join(folder, PAGE_NAME), 'utf8');
  if (userFile === undefined) return { page, files };

  await aboutFile(userFile, async () => {
    if (!(await stat(userFile)).isFile()) throw new Error('not a file; give a .vox, .vxl, .dat or .zip file');
  });
  const name = basename(userFile);
  files.set(`file/${name}`, userFile);
  // The encoding leaves nothing that could end the attribute.
  return { page: page.replace(FILE_TAG, () => `${FILE_TAG}file/${encodeURIComponent(name)}`), files };
}
