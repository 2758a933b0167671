import { readdir, readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { aboutFile } from '../../failure.js';
import { findFile, inputName, protectInput, readInput } from '../../io/input.js';
import { openMap } from '../../sources/maps/open.js';
import { MAX_MODEL_BYTES } from '../../sources/models/arguments.js';
import { findMetadata, METADATA_NAME } from '../../sources/replays/files.js';
import { zipMapFolder } from './map-folder.js';

/** The path of a file, or what gives the bytes. */
export type Source = string | (() => Promise<Uint8Array>);

/** All that the viewer consists of. */
export interface Site {
  /** index.html, which names the user's files. */
  page: string;
  /** By the path below the site's root. */
  files: Map<string, Source>;
}

export const PAGE_NAME = 'index.html';
export const USER_FOLDER = 'file/';
const FILE_TAG = '<meta name="kinevox-file" content="';

/** The encoding leaves nothing that could end an attribute, and no space, which parts two addresses. */
const addressOf = (name: string) => name.split('/').map(encodeURIComponent).join('/');

/** The page tells maps from voxel files by their names. */
function nameFor(bytes: Uint8Array): string {
  // Without zeros and byte-order marks, UTF-16 starts as UTF-8 does.
  const start = String.fromCharCode(...bytes.subarray(0, 64)).replace(/[\0\xbb\xbf\xef\xfe\xff]/g, '');
  if (/^PK.*(recording\.tmcpr|metaData\.json)/s.test(start)) return 'input.mcpr';
  if (start.startsWith('PK')) return 'input.zip';
  if (/^\s*(\{\s*["/}]|\/[/*])/.test(start)) return 'input.dat';
  if (start.startsWith('\x89KVS')) return 'input.kvs';
  return start.startsWith('VOX ') ? 'input.vox' : 'input.vxl';
}

async function openUserFile(path: string): Promise<[name: string, source: Source]> {
  if (path === '-') {
    const bytes = await readInput(path, MAX_MODEL_BYTES);
    if (bytes.length === 0) throw new Error('it is empty');
    return [nameFor(bytes), async () => bytes];
  }
  if (!(await stat(path)).isFile())
    throw new Error("not a file; give a .vox, .vxl, .kvs, .mcpr, .dat or .zip file, or a map's folder");
  await protectInput(path);
  return [basename(path), path];
}

/** As in the other commands, Info.dat stands for its folder. */
async function openUserFolder(path: string): Promise<[name: string, source: Source] | undefined> {
  const isFolder = path !== '-' && (await findFile(path))?.isDirectory();
  if (!isFolder && basename(path).toLowerCase() !== 'info.dat') return undefined;
  const { path: folder } = await openMap(path, undefined);
  return [`${basename(resolve(folder))}.zip`, () => zipMapFolder(folder)];
}

export async function findSite(userFile: string | undefined): Promise<Site> {
  const folder = join(dirname(createRequire(import.meta.url).resolve('kinevox/package.json')), 'dist', 'viewer');
  const files: Site['files'] = new Map();
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    if (name !== PAGE_NAME && (await stat(path)).isFile()) files.set(name.replaceAll(sep, '/'), path);
  }
  const page = await readFile(join(folder, PAGE_NAME), 'utf8');
  if (userFile === undefined) return { page, files };

  const given = [
    (await openUserFolder(userFile)) ?? (await aboutFile(inputName(userFile), () => openUserFile(userFile))),
  ];
  const metadata = /\.tmcpr$/i.test(given[0][0]) ? await findMetadata(userFile) : undefined;
  if (metadata !== undefined) given.push([METADATA_NAME, metadata]);
  for (const [name, source] of given) files.set(USER_FOLDER + name, source);
  const addresses = given.map(([name]) => addressOf(USER_FOLDER + name)).join(' ');
  return { page: page.replace(FILE_TAG, () => FILE_TAG + addresses), files };
}
