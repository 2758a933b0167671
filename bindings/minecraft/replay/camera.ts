import { expectInteger } from '../../core/arguments.js';
import { type Camera, type FrameOptions, frameBox, type Triple } from '../../voxel/index.js';
import type { MinecraftWorld } from '../world/world.js';

/** What `Replay.camera` shows, and from where. */
export interface ReplayCameraOptions extends Omit<FrameOptions, 'up'> {
  /** The entity to look at. */
  entityId?: number;
}

/** Half the sides of the box that is framed, in blocks. */
const REACH = [13, 3, 13];
const AZIMUTHS = [35, 125, 215, 305, 80, 170, 260, 350];
const DEFAULT_ELEVATION = 38;
const EYE_HEIGHT = 1.5;
/** The share of the free way that the camera takes, which keeps it off the wall. */
const CLEARANCE = 0.9;
const ABOVE_ALL_BLOCKS = 2048;

/** The ground in the middle of the chunk that is nearest to the middle of them all. */
function middleOf(world: MinecraftWorld): Triple | undefined {
  const chunks = world.chunks();
  if (chunks.length === 0) return undefined;
  const [x, z] = [0, 1].map((axis) => chunks.reduce((sum, chunk) => sum + chunk[axis], 0) / chunks.length);
  const away = (chunk: number[]) => Math.hypot(chunk[0] - x, chunk[1] - z);
  const [left, front] = chunks.reduce((best, chunk) => (away(chunk) < away(best) ? chunk : best));
  const { cell } = world.scene.raycast(
    Float64Array.of(16 * left + 8, ABOVE_ALL_BLOCKS, 16 * front + 8, Infinity, 0, -1, 0, 0),
  );
  return [16 * left + 8, cell[1] + 1 + EYE_HEIGHT, 16 * front + 8];
}

/** @internal */
export function frameReplay(
  world: MinecraftWorld,
  { entityId: ids, shownPosition }: { entityId: Int32Array; shownPosition: Float64Array },
  { entityId, ...options }: ReplayCameraOptions,
): Required<Camera> | undefined {
  if (entityId !== undefined) expectInteger('entityId', entityId, -(2 ** 31), 2 ** 31 - 1);
  const placeOf = (row: number) => shownPosition.subarray(3 * row, 3 * row + 3);
  const row = ids.findIndex(
    (id, at) => id === (entityId ?? id) && placeOf(at).every((value) => Math.abs(value) < 2 ** 30),
  );
  if (row < 0 && entityId !== undefined) return undefined;
  const target =
    row < 0 ? middleOf(world) : Array.from(placeOf(row), (value, axis) => value + (axis === 1 ? EYE_HEIGHT : 0));
  if (target === undefined) return undefined;

  const box = { min: target.map((at, axis) => at - REACH[axis]), max: target.map((at, axis) => at + REACH[axis]) };
  const { elevation = DEFAULT_ELEVATION } = options;
  const views = (options.azimuth === undefined ? AZIMUTHS : [options.azimuth]).map((azimuth) => {
    const camera = frameBox(box, { ...options, azimuth, elevation, up: [0, 1, 0] });
    const back = camera.position.map((at, axis) => at - target[axis]);
    const distance = Math.hypot(...back);
    const [free] = world.scene.raycast(Float64Array.of(...target, distance, ...back, 0), undefined, { layers: 1 }).t;
    // An entity whose head is in a cube, as under a slab, is better seen from afar than from within.
    const share = free === 0 ? 1 : Math.min(1, (CLEARANCE * free) / distance);
    return { share, camera: { ...camera, position: target.map((at, axis) => at + share * back[axis]) } };
  });
  return views.reduce((best, view) => (view.share > best.share ? view : best)).camera;
}
