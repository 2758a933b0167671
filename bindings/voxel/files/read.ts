import { expectArray } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { Allowance, type LoadOptions } from './allowance.js';
import { VoxelModel } from './model.js';
import { identify, startsWith, VOX_MAGIC, VOXLAP_MAGIC, wrongFormat } from './sniff.js';
import { readVoxChunks } from './vox-chunks.js';
import { checkGraph, flattenGraph } from './vox-graph.js';
import { InstanceContent } from './vox-instances.js';
import { materialsByColor } from './vox-materials.js';
import { makePalette } from './vox-palette.js';
import { MapContent } from './vxl-map.js';

/** From this version on, the first of two overlapping instances wins; before it, the last. */
const FIRST_WINS_VERSION = 200;
/** An Ace of Spades map has no header. Data that fails within this many columns is taken to be something else. */
const COLUMNS_AS_PROOF = 8;

/**
 * Reads a MagicaVoxel file with its scene graph and animation. Hidden nodes and layers are left out. z points up.
 *
 * @throws {KinevoxError} For a cut, inconsistent or foreign file, with the `offset` of the fault.
 * @example
 * const grid = scene.addModel(readVox(bytes), { storage: 'sparse' });
 */
export function readVox(bytes: Uint8Array, options: LoadOptions = {}): VoxelModel {
  expectArray('bytes', bytes, 'Uint8Array');
  if (!startsWith(bytes, VOX_MAGIC)) throw wrongFormat(bytes, 'a MagicaVoxel .vox file');
  const file = readVoxChunks(bytes);
  const allowance = new Allowance(options);
  const frameCount = checkGraph(file, allowance);
  const palette = makePalette(file.rgba);
  file.rgba = undefined;
  const warnings: string[] = [];
  if (file.strays > 0) warnings.push(`Voxels outside the size of their model are left out: ${file.strays}`);
  if (file.trailing > 0) warnings.push(`Bytes after the MAIN chunk are not read: ${file.trailing}`);
  const materials = materialsByColor(file, palette, warnings);
  return new VoxelModel({ format: 'vox', warnings, materials, maxBytes: allowance.maxBytes }, frameCount, (frame) => {
    const instances = flattenGraph(file, frame);
    return new InstanceContent(file.version >= FIRST_WINS_VERSION ? instances.reverse() : instances, palette);
  });
}

function readMap(bytes: Uint8Array, expected: string): VoxelModel {
  const hasHeader = startsWith(bytes, VOXLAP_MAGIC);
  if (!hasHeader && identify(bytes)) throw wrongFormat(bytes, expected);
  try {
    const content = new MapContent(bytes);
    // A map spells out every column, so its memory is in step with its size.
    return new VoxelModel({ format: 'vxl', warnings: [], materials: new Map(), maxBytes: Infinity }, 1, () => content);
  } catch (error) {
    const failedEarly = error instanceof KinevoxError && error.index !== undefined && error.index < COLUMNS_AS_PROOF;
    throw failedEarly && !hasHeader ? wrongFormat(bytes, expected) : error;
  }
}

/**
 * Reads an Ace of Spades map (512 x 512, 64 or 256 deep, no header) or a Voxlap map (any side, 256 deep). z points down.
 *
 * @throws {KinevoxError} For a cut, inconsistent or foreign file, with the `offset` of the fault.
 */
export function readVxl(bytes: Uint8Array): VoxelModel {
  expectArray('bytes', bytes, 'Uint8Array');
  return readMap(bytes, 'an Ace of Spades or Voxlap .vxl map');
}

/**
 * Reads a `.vox` or a `.vxl` file, telling them apart by content.
 *
 * @throws {KinevoxError} As `readVox` and `readVxl` do.
 */
export function readVoxelModel(bytes: Uint8Array, options: LoadOptions = {}): VoxelModel {
  expectArray('bytes', bytes, 'Uint8Array');
  return startsWith(bytes, VOX_MAGIC)
    ? readVox(bytes, options)
    : readMap(bytes, 'a MagicaVoxel .vox file or a .vxl map');
}
