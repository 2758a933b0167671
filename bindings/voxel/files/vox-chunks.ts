// The chunks of a MagicaVoxel file, read into plain data.
import { describe } from '../../core/arguments.js';
import type { Material } from '../materials/material.js';
import type { Triple } from '../types.js';
import type { VoxelBounds } from './content.js';
import { fault } from './faults.js';
import { VoxCursor } from './vox-cursor.js';
import { readMaterial } from './vox-materials.js';
import { isHidden, readNode, readRangeFrames, type VoxNode } from './vox-nodes.js';

/** What the format calls a model: one block of voxels, which the scene graph may place many times. */
export interface Shape {
  /** x, y, z and colour index of each voxel. */
  voxels: Uint8Array;
  /** The stored cell that lands on the shape's position. */
  pivot: Triple;
  bounds: VoxelBounds;
}

export interface VoxFile {
  version: number;
  shapes: Shape[];
  nodes: Map<number, VoxNode>;
  hiddenLayers: Set<number>;
  rgba?: Uint8Array;
  /** By colour index. */
  materials: Map<number, Material>;
  /** How many stored voxels have each colour index. */
  uses: Uint32Array;
  /** The frames that the editor plays. */
  rangeFrames: number;
  /** Voxels that lay outside the size of their shape. */
  strays: number;
  /** Bytes after the MAIN chunk. */
  trailing: number;
}

export const VOXEL_BYTES = 4;
const FILE_HEADER_BYTES = 8;
const CHUNK_HEADER_BYTES = 12;
const MAX_RECORDS = 2 ** 20;

/** The chunk at `offset`, and where the next one starts. */
function openChunk(bytes: Uint8Array, offset: number, end: number): { cursor: VoxCursor; next: number } {
  const [code, parent] =
    offset === FILE_HEADER_BYTES ? (['truncated', 'file'] as const) : (['invalid-size', 'MAIN chunk'] as const);
  const start = offset + CHUNK_HEADER_BYTES;
  if (start > end) throw fault(code, `the ${parent} ends inside a chunk header`, offset);
  const header = new VoxCursor(bytes, 'header', offset, offset, start);
  const id = String.fromCharCode(...header.take(4));
  const [contentBytes, childBytes] = [header.int(), header.int()];
  if (contentBytes < 0 || childBytes < 0) {
    throw fault('invalid-size', `the ${describe(id)} chunk has a negative size`, offset);
  }
  const next = start + contentBytes + childBytes;
  if (next > end) {
    const cause = `the ${describe(id)} chunk runs ${next - end} bytes past the end of the ${parent}`;
    throw fault(code, cause, offset);
  }
  return { cursor: new VoxCursor(bytes, id, offset, start, start + contentBytes), next };
}

function readSize(cursor: VoxCursor): Triple {
  const size: Triple = [cursor.int(), cursor.int(), cursor.int()];
  if (size.every((side) => side >= 0 && side <= 2 ** 16)) return size;
  throw fault('invalid-size', `a model's size must be 0 to 65536 a side, got ${size.join(' x ')}`, cursor.offset);
}

/** Copies the voxels, so that the model does not change with the caller's bytes. */
function addShape(file: VoxFile, cursor: VoxCursor, size: Triple): void {
  const stored = cursor.take(cursor.count('voxels', VOXEL_BYTES) * VOXEL_BYTES);
  const voxels = new Uint8Array(stored.length);
  const { uses } = file;
  const [width, depth, height] = size;
  let [minX, minY, minZ, maxX, maxY, maxZ] = [255, 255, 255, 0, 0, 0];
  let length = 0;
  for (let at = 0; at < stored.length; at += VOXEL_BYTES) {
    const x = stored[at];
    const y = stored[at + 1];
    const z = stored[at + 2];
    const color = stored[at + 3];
    if (color === 0) continue;
    if (x >= width || y >= depth || z >= height) {
      file.strays++;
      continue;
    }
    if (x < minX) minX = x;
    if (y < minY) minY = y;
    if (z < minZ) minZ = z;
    if (x > maxX) maxX = x;
    if (y > maxY) maxY = y;
    if (z > maxZ) maxZ = z;
    voxels[length++] = x;
    voxels[length++] = y;
    voxels[length++] = z;
    voxels[length++] = color;
    uses[color]++;
  }
  const pivot = size.map((side) => side >> 1) as Triple;
  const bounds: VoxelBounds = { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
  file.shapes.push({ voxels: voxels.subarray(0, length), pivot, bounds });
}

function addNode(file: VoxFile, cursor: VoxCursor): void {
  const node = readNode(cursor);
  if (file.nodes.has(node.id)) throw fault('invalid-node', `node ${node.id} is defined twice`, cursor.offset);
  file.nodes.set(node.id, node);
}

/** Reads a file that starts with the magic. Unknown chunks, and bytes after MAIN, are skipped. */
export function readVoxChunks(bytes: Uint8Array): VoxFile {
  if (bytes.length < FILE_HEADER_BYTES) throw fault('truncated', 'the file ends inside its header', bytes.length);
  const version = new DataView(bytes.buffer, bytes.byteOffset).getInt32(4, true);
  const main = openChunk(bytes, FILE_HEADER_BYTES, bytes.length);
  if (main.cursor.id !== 'MAIN') {
    throw fault('unknown-format', `expected a MAIN chunk, got ${describe(main.cursor.id)}`, FILE_HEADER_BYTES);
  }
  const file: VoxFile = {
    version,
    shapes: [],
    nodes: new Map(),
    hiddenLayers: new Set(),
    materials: new Map(),
    uses: new Uint32Array(256),
    rangeFrames: 1,
    strays: 0,
    trailing: bytes.length - main.next,
  };
  let size: Triple | undefined;
  let packed = 1;
  for (let offset = main.cursor.end; offset < main.next; ) {
    const { cursor, next } = openChunk(bytes, offset, main.next);
    switch (cursor.id) {
      case 'PACK':
        packed = Math.max(1, cursor.int());
        break;
      case 'SIZE':
        if (size) throw fault('invalid-size', 'a SIZE chunk has no XYZI chunk', offset);
        size = readSize(cursor);
        break;
      case 'XYZI':
        if (!size) throw fault('invalid-size', 'an XYZI chunk has no SIZE chunk before it', offset);
        addShape(file, cursor, size);
        size = undefined;
        break;
      case 'TDCZ':
        throw fault('unknown-format', 'expected a MagicaVoxel .vox file, got a compressed Teardown one', offset);
      case 'RGBA':
        file.rgba = cursor.take(cursor.left);
        break;
      case 'MATL':
      case 'MATT':
        file.materials.set(...readMaterial(cursor));
        break;
      case 'META':
        file.rangeFrames = readRangeFrames(cursor);
        break;
      case 'nTRN':
      case 'nGRP':
      case 'nSHP':
        addNode(file, cursor);
        break;
      case 'LAYR': {
        const layer = cursor.int();
        if (isHidden(cursor.dictionary())) file.hiddenLayers.add(layer);
      }
    }
    if (file.shapes.length + file.nodes.size + file.hiddenLayers.size > MAX_RECORDS) {
      throw fault('limit-exceeded', `the file has more than ${MAX_RECORDS} models, nodes and layers`, offset);
    }
    offset = next;
  }
  if (size) throw fault('invalid-size', 'the last SIZE chunk has no XYZI chunk', main.next);
  if (file.shapes.length < packed && (packed > 1 || file.nodes.size === 0)) {
    throw fault('invalid-size', `the file must hold ${packed} or more models, got ${file.shapes.length}`, main.next);
  }
  return file;
}
