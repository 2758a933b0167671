// Cuts a picture into tiles, each a submit of its own. A driver resets the GPU when one submit runs for seconds.
import {
  VIEW_HEIGHT,
  VIEW_LIGHT_COUNT,
  VIEW_SHADOWS,
  VIEW_SUPERSAMPLE,
  VIEW_WIDTH,
} from '../../assembly/voxel/march/layout.js';

/** As `setScissorRect` takes it. */
export type Tile = [left: number, top: number, width: number, height: number];

/** A plain 1080p frame with shadows is one submit, since each further pass loads and stores the whole target. */
export const FRAME_RAYS = 2 ** 22;
/** Nobody counts the frames of a picture that is read back. */
export const READ_BACK_RAYS = 2 ** 20;
/** A ray that enters or leaves glass goes on as another. */
const RAYS_THROUGH_MATERIALS = 4;

/** Tiles that cover the view once, each with at most `mostRays`, as if every light reached every pixel. */
export function* tilesOf(view: Float32Array, hasMaterials: boolean, mostRays: number): Generator<Tile> {
  const [width, height] = [view[VIEW_WIDTH], view[VIEW_HEIGHT]];
  const raysOfSample = (1 + view[VIEW_SHADOWS] + view[VIEW_LIGHT_COUNT]) * (hasMaterials ? RAYS_THROUGH_MATERIALS : 1);
  const pixels = Math.floor(mostRays / (raysOfSample * view[VIEW_SUPERSAMPLE] ** 2));
  // GPUs shade pixels in blocks, so a tile is near a square rather than a few rows.
  const columns = pixels >= width * height ? width : evenPart(width, Math.floor(Math.sqrt(pixels)));
  const rows = evenPart(height, Math.floor(pixels / columns));
  for (let top = 0; top < height; top += rows) {
    for (let left = 0; left < width; left += columns) {
      yield [left, top, Math.min(columns, width - left), Math.min(rows, height - top)];
    }
  }
}

/** The size of the fewest equal parts of `whole` that are no larger than `most`. */
const evenPart = (whole: number, most: number) => Math.ceil(whole / Math.ceil(whole / most));
