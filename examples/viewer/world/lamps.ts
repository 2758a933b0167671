import type { Grid, GridInstance, PictureOptions, PointLight, Vector, VoxelScene } from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';
import { SOLID_LAYERS } from './debris.js';

/** Materials go by colour, so this is one that a model is unlikely to have. */
export const LAMP_COLOR = 0xffd183;
/** Each casts shadows, so only the nearest shine. */
const MAX_LIT = 24;
const RANGE_IN_VOXELS = 36;

export const NIGHT: Pick<PictureOptions, 'sun' | 'sky'> = {
  sun: { color: 0x9db4ff, intensity: 0.06 },
  sky: { zenith: 0x070c1e, horizon: 0x27355a, ground: 0x141c30 },
};

function lightAt(placed: Grid | GridInstance, point: number[]) {
  const range = RANGE_IN_VOXELS * placed.pose.voxelSize;
  return { position: placed.gridToWorld(point), range, color: LAMP_COLOR, intensity: 1.5 };
}

/** A light for each lamp voxel. A glowing material alone lights nothing. */
export class Lamps {
  readonly #scene: VoxelScene;
  readonly #lamps = new Map<string, { id: number; middle: number[]; light: ReturnType<typeof lightAt> }>();

  /** Finds those of a scene that was saved. */
  constructor(scene: VoxelScene) {
    this.#scene = scene;
    for (const grid of scene.grids.filter(({ materials }) => materials.get(LAMP_COLOR)?.emission)) {
      grid.forEachVoxel((x, y, z, color) => color === LAMP_COLOR && this.add(grid, [x, y, z]));
    }
  }

  /** The voxel is in every instance of the grid too. */
  add(grid: Grid, cell: Vector): void {
    const middle = Array.from(cell, (at) => at + 0.5);
    for (const placed of [grid, ...this.#scene.instances.filter((instance) => instance.grid === grid)]) {
      const light = lightAt(placed, middle);
      this.#lamps.set(String(light.position), { id: placed.id, middle, light });
    }
  }

  /** A lamp that was dug away, streamed out or belongs to another frame is dark. */
  lightsNear(eye: Vector): PointLight[] {
    const lights = Array.from(this.#lamps.values(), ({ id, middle, light }) => {
      // A ship takes its lamps along. The frames of a model have new grids each time, in the old places.
      const placed = this.#scene.getInstance(id) ?? this.#scene.getGrid(id);
      return placed ? lightAt(placed, middle) : light;
    });
    const rays = Float64Array.from(lights.flatMap(({ position }) => [...position, 0, 0, 0, 1, 0]));
    const { color } = this.#scene.raycast(rays, undefined, SOLID_LAYERS);
    const distance = (position: number[]) => vec3n.distance(position, Array.from(eye));
    return lights
      .filter((_, at) => color[at] === LAMP_COLOR)
      .sort((a, b) => distance(a.position) - distance(b.position))
      .slice(0, MAX_LIT);
  }
}
