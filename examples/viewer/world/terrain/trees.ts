import { groundHeight, isFertile, SEA_LEVEL, SNOW_LINE } from './landscape.js';
import { fractal, hash, mixColors, smoothstep } from './noise.js';

type Paint = (x: number, y: number, height: number, color: number) => void;

/** Each square of this side holds one tree at most. */
const SPACING = 7;
const REACH = 4;
const BARK = 0x6b4a2e;
const LEAVES = [0x3f8f34, 0x57a238, 0x2f7d36, 0x4a9a30, 0x6fae3a, 0x3a8840, 0xe8962e, 0xf4a6c0];

/** Where the tree of a square would stand, unless the forest has a gap there. */
function rootIn(column: number, row: number): { x: number; y: number } | undefined {
  const x = Math.floor((column + hash(column, row, 4)) * SPACING);
  const y = Math.floor((row + hash(column, row, 5)) * SPACING);
  const forest = 0.03 + 0.75 * smoothstep(-0.05, 0.3, fractal(x, y, 80, 2, 61));
  return hash(column, row, 6) > forest ? undefined : { x, y };
}

function treeAt(x: number, y: number, ground: number) {
  const isPine = ground + hash(x, y, 7) * 22 > SEA_LEVEL + 34;
  const radius = 2.6 + hash(x, y, 2) * 1.6;
  return {
    isPine,
    radius,
    trunk: isPine ? 2 : 3,
    crown: Math.round(radius * (isPine ? 3.4 : 1.7)),
    leaves: isPine ? 0x1f5c40 : LEAVES[Math.floor(hash(x, y, 3) * LEAVES.length)],
    highlight: isPine ? (ground > SNOW_LINE - 24 ? 0xf4f8ff : 0x4c9455) : 0xf4ffb0,
  };
}

function paintTree(paint: Paint, x: number, y: number, ground: number): void {
  const { isPine, radius, trunk, crown, leaves, highlight } = treeAt(x, y, ground);
  for (let up = 1; up <= trunk; up++) paint(x, y, ground + up, BARK);
  for (let up = 0; up < crown; up++) {
    const share = (up + 0.5) / crown;
    const width = radius * (isPine ? (1 - share) * (up % 2 ? 0.7 : 1) : Math.sqrt(1 - (2 * share - 1) ** 2));
    for (let dy = -REACH; dy <= REACH; dy++) {
      for (let dx = -REACH; dx <= REACH; dx++) {
        if (dx * dx + dy * dy > width * width) continue;
        const light = share * (isPine ? 0.6 : 0.14) + hash(x + dx, y + dy, up) * 0.1;
        paint(x + dx, y + dy, ground + trunk + 1 + up, mixColors(leaves, highlight, light));
      }
    }
  }
}

/** Paints every tree that reaches into the square of `side` columns from `left`, `top`, and so a little past it. */
export function paintTrees(paint: Paint, left: number, top: number, side: number): void {
  for (let row = Math.floor((top - REACH) / SPACING); row * SPACING < top + side + REACH; row++) {
    for (let column = Math.floor((left - REACH) / SPACING); column * SPACING < left + side + REACH; column++) {
      const root = rootIn(column, row);
      if (!root) continue;
      const { x, y } = root;
      const ground = groundHeight(x, y);
      const slope = Math.hypot(groundHeight(x + 1, y) - ground, groundHeight(x, y + 1) - ground);
      if (isFertile(ground - 1, slope)) paintTree(paint, x, y, Math.floor(ground));
    }
  }
}

/** The leaves over a column, as seen from afar: each tree stands in the middle of its square, and reaches the ground. */
export function canopyAt(x: number, y: number, ground: number, slope: number) {
  const [column, row] = [Math.floor(x / SPACING), Math.floor(y / SPACING)];
  const root = isFertile(ground - 1, slope) ? rootIn(column, row) : undefined;
  if (!root) return undefined;
  const { isPine, radius, trunk, crown, leaves, highlight } = treeAt(root.x, root.y, ground);
  const outward = Math.hypot(x + 0.5 - (column + 0.5) * SPACING, y + 0.5 - (row + 0.5) * SPACING) / radius;
  if (outward > 1) return undefined;
  const share = isPine ? 1 - outward : 1 - outward ** 2 / 2;
  return { top: ground + trunk + crown * share, color: mixColors(leaves, highlight, share * (isPine ? 0.4 : 0.14)) };
}
