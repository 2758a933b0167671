// How ReplayMod names a recording and the files beside it.
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findFile, joinable, protectInput } from '../../io/input.js';

const RECORDING_NAME = 'recording.tmcpr';
export const METADATA_NAME = 'metaData.json';
const COMPANIONS = [METADATA_NAME, `${RECORDING_NAME}.crc32`, 'markers.json', 'mods.json'];

/** A zipped recording, a bare one, or the folder of one that was not saved. */
export const isReplayName = (path: string) => /\.t?mcpr(\.(tmp|del))?[\\/]?$/i.test(path);

/** While ReplayMod records, and after a crash, the files lie in the subfolder `changed`. */
export async function recordingIn(name: string): Promise<string> {
  if (name === '-' || !(await findFile(name))?.isDirectory()) return name;
  const folder = await joinable(name);
  const unsaved = join(folder, 'changed', RECORDING_NAME);
  return (await findFile(unsaved)) ? unsaved : join(folder, RECORDING_NAME);
}

/** The path of a bare recording's metadata, if it has any. All of its companions count as input from now on. */
export async function findMetadata(recording: string): Promise<string | undefined> {
  const folder = await joinable(dirname(recording));
  await Promise.all(COMPANIONS.map((name) => protectInput(join(folder, name))));
  const path = join(folder, METADATA_NAME);
  return (await findFile(path))?.isFile() ? path : undefined;
}

export async function metadataBeside(recording: string | undefined): Promise<Uint8Array | undefined> {
  const path = recording === undefined ? undefined : await findMetadata(recording);
  return path === undefined ? undefined : readFile(path).catch(() => undefined);
}
