// Writes the chunks of a .vox file. A record is a list of pieces, which are joined once.

import { joinBytes, lengthOf } from '../../core/join.js';
import type { Triple } from '../types.js';
import { VOX_MAGIC } from './sniff.js';

export type VoxRecord = Uint8Array[];
type Attributes = Record<string, string | number>;

const VERSION = 150;
const NONE = -1;

const ints = (...values: number[]) => new Uint8Array(Int32Array.from(values).buffer);
const ascii = (text: string) => new TextEncoder().encode(text);

function dictionary(attributes: Attributes = {}): Uint8Array[] {
  const texts = Object.entries(attributes).flat().map(String);
  return [ints(texts.length / 2), ...texts.flatMap((text) => [ints(text.length), ascii(text)])];
}

const record = (id: string, content: Uint8Array[]): VoxRecord => [ascii(id), ints(lengthOf(content), 0), ...content];

/** `voxels` has x, y, z and the colour index of each. */
export const modelRecord = (size: Triple, voxels: Uint8Array): VoxRecord => [
  ...record('SIZE', [ints(...size)]),
  ...record('XYZI', [ints(voxels.length / 4), voxels]),
];

export const transformRecord = (id: number, child: number, frame: Attributes = {}) =>
  record('nTRN', [ints(id), ...dictionary(), ints(child, NONE, id === 0 ? NONE : 0, 1), ...dictionary(frame)]);

export const groupRecord = (id: number, children: Int32Array) =>
  record('nGRP', [ints(id), ...dictionary(), ints(children.length), new Uint8Array(children.buffer)]);

export const shapeRecord = (id: number, model: number) =>
  record('nSHP', [ints(id), ...dictionary(), ints(1, model), ...dictionary()]);

export const layerRecord = (id: number) => record('LAYR', [ints(id), ...dictionary(), ints(NONE)]);

export const materialRecord = (colorIndex: number, attributes: Attributes) =>
  record('MATL', [ints(colorIndex), ...dictionary(attributes)]);

/** The 0xRRGGBB of colour indices 1 and up. */
export function paletteRecord(colors: readonly number[]): VoxRecord {
  const entries = Array.from({ length: 256 }, (_, at) => colors[at] ?? 0);
  return record('RGBA', [Uint8Array.from(entries.flatMap((color) => [color >> 16, color >> 8, color, 0xff]))]);
}

export function voxFile(records: VoxRecord[]): Uint8Array<ArrayBuffer> {
  const children = records.flat();
  return joinBytes([ascii(VOX_MAGIC), ints(VERSION), ascii('MAIN'), ints(0, lengthOf(children)), ...children]);
}
