import { groundHeight, isFertile, SEA_LEVEL, SNOW_LINE } from './landscape.js';
import { fractal, hash, mixColors, smoothstep } from './noise.js';

type Paint = (x: number, y: number, height: number, color: number) => void;

/** Each square of this side holds one tree at most. */
const SPACING = 7;
const REACH = 4;
const BARK = 0x6b4a2e;
const LEAVES = [0x3f8f34, 0x57a238, 0x2f7d36, 0x4a9a30, 0x6fae3a, 0x3a8840, 0xe8962e, 0xf4a6c0];

function paintTree(paint: Paint, x: number, y: number, ground: number, luck: number): void {
  const isPine = ground + luck * 22 > SEA_LEVEL + 34;
  const radius = 2.6 + hash(x, y, 2) * 1.6;
  const [trunk, crown] = isPine ? [2, Math.round(radius * 3.4)] : [3, Math.round(radius * 1.7)];
  const leaves = isPine ? 0x1f5c40 : LEAVES[Math.floor(hash(x, y, 3) * LEAVES.length)];
  const highlight = isPine ? (ground > SNOW_LINE - 24 ? 0xf4f8ff : 0x4c9455) : 0xf4ffb0;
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
      const x = Math.floor((column + hash(column, row, 4)) * SPACING);
      const y = Math.floor((row + hash(column, row, 5)) * SPACING);
      const forest = 0.03 + 0.75 * smoothstep(-0.05, 0.3, fractal(x, y, 80, 2, 61));
      if (hash(column, row, 6) > forest) continue;
      const ground = groundHeight(x, y);
      const slope = Math.hypot(groundHeight(x + 1, y) - ground, groundHeight(x, y + 1) - ground);
      if (isFertile(ground - 1, slope)) paintTree(paint, x, y, Math.floor(ground), hash(column, row, 7));
    }
  }
}
