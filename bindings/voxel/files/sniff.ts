// Tells formats apart by content. Several unrelated ones share the extensions .vox and .vxl.
import type { KinevoxError } from '../../core/errors.js';
import { fault } from './faults.js';

export const VOX_MAGIC = 'VOX ';
export const VOXLAP_MAGIC = '\x00\x20\x07\x09';
export const SCENE_MAGIC = '\x89KVS';
export const CHUNK_MAGIC = '\x89KVC';

const SIGNATURES = [
  [VOX_MAGIC, 'a MagicaVoxel .vox file'],
  [VOXLAP_MAGIC, 'a Voxlap .vxl map'],
  [SCENE_MAGIC, 'a saved scene, which VoxelScene.load reads'],
  [CHUNK_MAGIC, 'an encoded chunk, which decodeChunk reads'],
  ['Voxel Animation', 'a Command & Conquer .vxl file'],
  ['Kvxl', 'a Slab6 .kv6 sprite'],
  ['version https://git-lfs', 'a Git LFS pointer'],
  ['\x89PNG', 'a PNG picture'],
  ['PK\x03\x04', 'a zip archive'],
  ['\x1f\x8b\x08', 'gzip data'],
];
const SLAB6_HEADER_BYTES = 12;
const SLAB6_PALETTE_BYTES = 768;

export function startsWith(bytes: Uint8Array, magic: string): boolean {
  return [...magic].every((character, at) => bytes[at] === character.charCodeAt(0));
}

/** A Slab6 file has no magic, but its three sizes give its length. */
function isSlab6(bytes: Uint8Array): boolean {
  const cells = bytes.length - SLAB6_HEADER_BYTES - SLAB6_PALETTE_BYTES;
  if (cells <= 0) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return view.getUint32(0, true) * view.getUint32(4, true) * view.getUint32(8, true) === cells;
}

/** What the file is, in words, where its start or its length gives that away. */
export function identify(bytes: Uint8Array): string | undefined {
  if (bytes.length === 0) return 'an empty file';
  if (isSlab6(bytes)) return 'a Slab6 .vox file';
  return SIGNATURES.find(([magic]) => startsWith(bytes, magic))?.[1];
}

export function wrongFormat(bytes: Uint8Array, expected: string): KinevoxError {
  return fault('unknown-format', `expected ${expected}, got ${identify(bytes) ?? 'data of an unknown format'}`, 0);
}
