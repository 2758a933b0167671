// The blocks of the replay's picture: a meadow by a lake, with woods and mountains behind.
import { fractal, hash, smoothstep } from '../../examples/viewer/world/terrain/noise.js';

/** Block states of release 1.21.5. */
const STATES = {
  air: 0,
  stone: 1,
  grass: 9,
  planks: 15,
  water: 86,
  sand: 118,
  log: 137,
  oak: 279,
  spruce: 307,
  birch: 335,
  cherry: 419,
  glass: 562,
  snow: 5959,
  roof: 10179,
};
type Block = keyof typeof STATES;
export const PALETTE = Object.values(STATES);
const INDEX = Object.fromEntries(Object.keys(STATES).map((name, at) => [name, at]));

/** The valley spans `SIDE` blocks along x and z from `CORNER`, and rises from y = 0 to `HEIGHT`. */
export const [CORNER, SIDE, HEIGHT] = [-384, 448, 96];
const LAKE_LEVEL = 10;
/** The viewer first looks along -z, turned by this much towards -x. */
const [SINE, COSINE] = [Math.sin, Math.cos].map((part) => part((35 * Math.PI) / 180));

/** The x and z of a place, given by how far it lies to the right of the picture's middle and behind it. */
export const placeOf = (right: number, back: number) => [right * COSINE - back * SINE, -right * SINE - back * COSINE];
const blockAt = (right: number, back: number) => placeOf(right, back).map(Math.round) as [number, number];
const viewOf = (x: number, z: number) => [x * COSINE - z * SINE, -x * SINE - z * COSINE];

/** The y of the first block above the ground. */
export function groundAt(x: number, z: number): number {
  const [right, back] = viewOf(x, z);
  const lake = Math.hypot((right - 14) / 46, (back - 66) / 62) + 0.25 * fractal(x, z, 30, 3, 1);
  const river = Math.abs(right - 17 - 0.35 * back - 3 * Math.sin(back / 6)) / 5 + smoothstep(40, 60, back) * 9;
  const land = Math.min(smoothstep(0.7, 1.1, lake), smoothstep(0, 1.7, river));
  const hills = (2.4 + 4 * smoothstep(25, 110, Math.hypot(right, back))) * (0.6 + fractal(x, z, 19, 2, 10));
  const range = smoothstep(130, 290, back + 0.4 * Math.abs(right - 30));
  const mountains = range * (14 + 34 * fractal(x, z, 100, 5, 20, true));
  return Math.round(LAKE_LEVEL - 3 + land * (4.4 + hills + mountains));
}

function surfaceAt(x: number, y: number, z: number): Block {
  const level = y + 6 * fractal(x, z, 14, 2, 30);
  if (y <= LAKE_LEVEL + 1) return 'sand';
  return level > 38 ? 'snow' : level > 25 ? 'stone' : 'grass';
}

/** Indices into `PALETTE`. */
export class Valley {
  readonly #blocks = new Uint8Array(SIDE * SIDE * HEIGHT);

  constructor() {
    for (let x = CORNER; x < CORNER + SIDE; x++) for (let z = CORNER; z < CORNER + SIDE; z++) this.#addGround(x, z);
    for (let x = CORNER + 4; x < CORNER + SIDE - 8; x += 6) {
      for (let z = CORNER + 4; z < CORNER + SIDE - 8; z += 6) {
        const [atX, atZ] = [x + Math.floor(4 * hash(x, z, 1)), z + Math.floor(4 * hash(x, z, 2))];
        const [right, back] = viewOf(atX, atZ);
        const density = smoothstep(24, 36, Math.hypot(right, back + 10)) * (0.45 + fractal(x, z, 50, 2, 40));
        if (hash(x, z, 3) < density) this.#addTree(atX, atZ);
      }
    }
    for (const right of [-17, 24]) this.#addTree(...blockAt(right, right / 4 - 2), 'cherry');
    const [x, z] = blockAt(-13, 12);
    this.#addHut(x, groundAt(x, z), z);
  }

  at(x: number, y: number, z: number): number {
    return this.#blocks[this.#cell(x, y, z)];
  }

  #cell(x: number, y: number, z: number): number {
    return ((x - CORNER) * SIDE + z - CORNER) * HEIGHT + y;
  }

  /** From `bottom` to just below `top`. */
  #fill(x: number, z: number, bottom: number, top: number, block: Block): void {
    this.#blocks.fill(INDEX[block], this.#cell(x, bottom, z), this.#cell(x, top, z));
  }

  #addGround(x: number, z: number): void {
    const y = groundAt(x, z);
    this.#fill(x, z, 0, LAKE_LEVEL, 'water');
    this.#fill(x, z, 0, y, 'stone');
    this.#fill(x, z, y - 2, y, surfaceAt(x, y, z));
  }

  #addTree(x: number, z: number, kind?: Block): void {
    const y = groundAt(x, z);
    if (!kind && surfaceAt(x, y, z) !== 'grass') return;
    const luck = hash(x, z, 4);
    const leaves = kind ?? (y + 10 * luck > 23 ? 'spruce' : luck < 0.15 ? 'cherry' : luck < 0.55 ? 'birch' : 'oak');
    const radii = leaves === 'spruce' ? [2.5, 1.5, 2.3, 1.5, 1, 1, 0] : [2.5, 2.9, 2.3, 1.2];
    const trunk = 2 + Math.floor(2.5 * hash(x, z, 5));
    this.#fill(x, z, y, y + trunk, 'log');
    for (const [row, radius] of radii.entries()) {
      for (let dx = -2; dx <= 2; dx++) {
        for (let dz = -2; dz <= 2; dz++) {
          if (Math.hypot(dx, dz) <= radius) this.#fill(x + dx, z + dz, y + trunk + row, y + trunk + row + 1, leaves);
        }
      }
    }
  }

  #addHut(x: number, y: number, z: number): void {
    for (let dx = -4; dx <= 4; dx++) {
      for (let dz = -3; dz <= 3; dz++) {
        const [across, along] = [Math.abs(dz), Math.abs(dx)];
        const roof = y + 6 - across;
        this.#fill(x + dx, z + dz, roof, roof + 1, 'roof');
        if (along > 3 || across > 2) continue;
        this.#fill(x + dx, z + dz, y - 3, roof, along === 3 && across === 2 ? 'log' : 'planks');
        if (along === 1 && across === 2) this.#fill(x + dx, z + dz, y + 1, y + 2, 'glass');
        if (dx > 1 && dz === 0) this.#fill(x + dx, z + dz, y, y + 2, 'air');
      }
    }
  }
}
