// Shows entities in a scene as boxes. Each is an instance of a small grid, so it casts shadows, is hidden by blocks and
// is hit by rays, with no shader of its own.
import type { Grid, GridInstance, VoxelScene } from '../../voxel/index.js';
import type { Body } from '../tables/entity-types.js';
import type { Life } from './life.js';

export const ENTITY_LAYER = 4;

/** A box is twice this many voxels wide and deep, around the y axis. */
const HALF_WIDTH = 3;
const VSID = 32;

const COLORS = { monster: 0xc8443c, creature: 0xd9828c, object: 0xf2c230 };
const SHIRTS = [0x18b6c4, 0xf07c1e, 0xa05ce0, 0xf2d22e, 0xea5a9c, 0x3f7cf0];
const [SKIN, HAIR, TROUSERS, EYES] = [0xd8a27c, 0x4a3020, 0x30386c, 0x1c1c24];

function addTemplate(scene: VoxelScene, { kind, width, height }: Body, color: number): Grid {
  const grid = scene.addGrid({ vsid: VSID, poolDims: [2, 1, 2], storage: 'sparse' });
  const rows = Math.min(Math.max(Math.round((2 * HALF_WIDTH * height) / width), 1), VSID);
  const [low, high] = [-HALF_WIDTH, HALF_WIDTH - 1];
  const fillFrom = (row: number, color: number) => grid.fillBox([low, row, low], [high, rows - 1, high], color);
  grid.layers = 0;
  fillFrom(0, kind === 'player' ? TROUSERS : color);
  if (kind === 'player') {
    fillFrom(7, color);
    fillFrom(13, SKIN);
    fillFrom(rows - 1, HAIR);
  }
  // At a yaw of 0 an entity looks along +z.
  const eyes = Math.max(rows - 3, 0);
  if (kind !== 'object')
    grid.setVoxels(Int32Array.of(low + 1, eyes, high, high - 1, eyes, high), Uint32Array.of(EYES, EYES));
  return grid;
}

export class Figures {
  readonly #templates = new Map<string, Grid>();
  readonly #instances = new Map<Life, GridInstance>();

  constructor(private readonly scene: VoxelScene) {}

  show(lives: readonly Life[], time: number): void {
    const gone = new Set(this.#instances.keys());
    const position = new Float64Array(3);
    for (const life of lives) {
      life.glide(time, position, 0);
      // A server can put an entity anywhere, or nowhere.
      if (life.body.width === 0 || !position.every((value) => Math.abs(value) < 2 ** 30)) continue;
      const half = ((life.turn(time) % 360 || 0) * Math.PI) / 360;
      const instance = this.#instances.get(life) ?? this.#add(life);
      instance.setPose({ position, rotation: [0, -Math.sin(half), 0, Math.cos(half)] });
      gone.delete(life);
    }
    for (const life of gone) {
      this.scene.removeInstance(this.#instances.get(life) as GridInstance);
      this.#instances.delete(life);
    }
  }

  /** The id of an entity's instance, or -1. */
  idOf(life: Life): number {
    return this.#instances.get(life)?.id ?? -1;
  }

  #add(life: Life): GridInstance {
    const { body } = life;
    const color = body.kind === 'player' ? SHIRTS[(life.entityId >>> 0) % SHIRTS.length] : COLORS[body.kind];
    const key = `${color} ${body.width} ${body.height}`;
    const template = this.#templates.get(key) ?? addTemplate(this.scene, body, color);
    this.#templates.set(key, template);
    const instance = this.scene.addInstance(template, { voxelSize: body.width / (2 * HALF_WIDTH) });
    instance.layers = ENTITY_LAYER;
    this.#instances.set(life, instance);
    return instance;
  }
}
