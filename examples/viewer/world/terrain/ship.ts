// An airship, with its nose towards +x and z pointing down, as in the terrain.

/** All its voxels fit a grid of this shape. */
export const SHIP_POOL = { vsid: 32, poolDims: [2, 2, 2], storage: 'sparse' } as const;

const [LENGTH, GIRTH] = [26, 9.5];
const CANVAS = 0xf8f0dc;
const BRASS = 0xd9a441;
const WOOD = 0xc08a50;
const DARK_WOOD = 0x8a5a34;
const WINDOW = 0x9fe3ff;

function colorAt(x: number, y: number, z: number, livery: number): number | undefined {
  // The envelope tapers more towards the tail.
  const radius = GIRTH * Math.sqrt(Math.max(0, 1 - (x / LENGTH) ** 2)) * (1 + (0.14 * x) / LENGTH);
  if (Math.hypot(y, z) < radius) {
    if (x > LENGTH - 3 || Math.abs(x) === 9) return BRASS;
    return Math.round((Math.atan2(y, z) / Math.PI) * 6) % 2 === 0 ? CANVAS : livery;
  }
  const finSpan = Math.min(11, -10 - x);
  if (x >= -LENGTH && (y === 0 || z === 0) && Math.abs(y + z) <= finSpan) return x < 2 - LENGTH ? CANVAS : livery;
  if (Math.abs(x) === 9 && Math.abs(y) === 2 && z > 0 && z < 14) return DARK_WOOD;
  const belowDeck = z - 14;
  if (belowDeck < 0 || belowDeck > 4 || (x / (14 - belowDeck)) ** 2 + (y / (4.6 - belowDeck * 0.6)) ** 2 > 1) {
    return undefined;
  }
  return belowDeck === 1 && x % 3 === 0 ? WINDOW : belowDeck % 3 === 0 ? DARK_WOOD : WOOD;
}

/** The arguments of `grid.setVoxels` for a ship with stripes of the colour `livery`. */
export function shipVoxels(livery: number): [xyz: Int32Array, colors: Uint32Array] {
  const xyz: number[] = [];
  const colors: number[] = [];
  for (let x = -LENGTH; x <= LENGTH; x++) {
    for (let y = -11; y <= 11; y++) {
      for (let z = -11; z <= 18; z++) {
        const color = colorAt(x, y, z, livery);
        if (color === undefined) continue;
        xyz.push(x, y, z);
        colors.push(color);
      }
    }
  }
  return [Int32Array.from(xyz), Uint32Array.from(colors)];
}
