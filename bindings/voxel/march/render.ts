import {
  BLOCK_RAYS,
  STAGED_OUTPUT,
  STAGED_VIEW,
  VIEW_MATERIALS,
  VIEW_SUPERSAMPLE,
} from '../../../assembly/voxel/march/layout.js';
import { expectArray, expectDisjoint, expectObject, mustBe } from '../../core/arguments.js';
import { collectOutput, stageInput, stageOutput } from '../../core/staging.js';
import { boxesOf } from '../boxes/scene-boxes.js';
import { materialTableOf } from '../materials/table.js';
import { readLayers } from '../placement/layers.js';
import type { SceneState } from '../storage/scene-state.js';
import type { PictureSize } from './camera.js';
import { expectRoom } from './hits.js';
import { Marcher } from './marcher.js';
import type { AnyPictureOptions, Picture } from './picture.js';
import { drawLitSamples, drawPlainSamples, isLit } from './samples.js';
import { describeView } from './view.js';

const PIXELS_SLOT = STAGED_OUTPUT;
const DEPTH_SLOT = PIXELS_SLOT + BLOCK_RAYS * 4;

export function createPicture({ width, height }: PictureSize): Picture {
  return { width, height, pixels: new Uint8ClampedArray(width * height * 4), depth: new Float32Array(width * height) };
}

function expectPicture(out: Picture, { width, height }: PictureSize): void {
  expectObject('out', out);
  if (!ArrayBuffer.isView(out.pixels) || out.pixels[Symbol.toStringTag] !== 'Uint8ClampedArray') {
    throw new TypeError(mustBe('out.pixels', 'a Uint8ClampedArray', out.pixels));
  }
  expectArray('out.depth', out.depth, 'Float32Array');
  if (out.width !== width || out.height !== height) {
    throw new RangeError(`out must be a picture of ${width} x ${height}, got ${out.width} x ${out.height}`);
  }
  expectRoom('out.pixels', out.pixels.length, width * height, 4);
  expectRoom('out.depth', out.depth.length, width * height, 1);
  expectDisjoint('out.depth', out.depth, 'out.pixels', out.pixels);
}

/** The work of `VoxelScene.render`. */
export function render(state: SceneState, options: AnyPictureOptions & PictureSize, out?: Picture): Picture {
  const view = describeView(options, options);
  if (out !== undefined) expectPicture(out, options);
  const picture = out ?? createPicture(options);
  const bytes = new Uint8Array(picture.pixels.buffer, picture.pixels.byteOffset, picture.pixels.length);
  const materials = materialTableOf(state);
  const layers = readLayers(options);
  // Either may move the scene to a new heap, so both come before any address is taken.
  boxesOf(state).treeFor(layers);
  const materialsSlot = isLit(view, materials) ? state.borrowScratch(materials.length) : undefined;
  const drawSamples = materialsSlot === undefined ? drawPlainSamples : drawLitSamples;
  const marcher = new Marcher(state, layers);
  const { heap, kernels } = marcher;
  stageInput(heap, view, 0, view.length, STAGED_VIEW);
  if (materialsSlot !== undefined) {
    heap.u32[STAGED_VIEW / 4 + VIEW_MATERIALS] = stageInput(heap, materials, 0, materials.length, materialsSlot);
  }
  const total = picture.width * picture.height;
  for (let first = 0; first < total; first += BLOCK_RAYS) {
    const count = Math.min(BLOCK_RAYS, total - first);
    for (let sample = 0; sample < view[VIEW_SUPERSAMPLE] ** 2; sample++) {
      kernels.aimSamples(first, count, sample);
      drawSamples(marcher, view, count);
    }
    const pixels = stageOutput(heap, bytes, first * 4, PIXELS_SLOT);
    kernels.storePixels(count, pixels, stageOutput(heap, picture.depth, first, DEPTH_SLOT));
    collectOutput(heap, bytes, first * 4, count * 4, PIXELS_SLOT);
    collectOutput(heap, picture.depth, first, count, DEPTH_SLOT);
  }
  return picture;
}
