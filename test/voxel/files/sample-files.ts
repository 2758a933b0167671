import { flatScene, model, palette, shape, writeVox } from './vox-writer.js';
import { column, writeVoxlap } from './vxl-writer.js';

function block([x0, y0, z0], [x1, y1, z1], color) {
  const voxels = [];
  for (let z = z0; z <= z1; z++) {
    for (let y = y0; y <= y1; y++) for (let x = x0; x <= x1; x++) voxels.push([x, y, z, color]);
  }
  return voxels;
}

/** A lawn with a red-roofed house and a tree, which grows in the second frame. */
export function sampleVox() {
  const roof = [0, 1, 2, 3].flatMap((step) => block([step, 0, 4 + step], [7 - step, 5, 4 + step], 3));
  const tree = (height) => [...block([1, 1, 0], [1, 1, height], 4), ...block([0, 0, height], [2, 2, height + 2], 5)];
  const nodes = flatScene([
    [0, { _t: '0 0 0' }],
    [1, { _t: '-3 2 5', _r: 17 }],
    [2, { _t: '4 -3 5' }],
  ]);
  return writeVox([
    model([16, 16, 1], block([0, 0, 0], [15, 15, 0], 1)),
    model([8, 6, 8], [...block([1, 0, 0], [6, 5, 3], 2), ...roof]),
    model([3, 3, 8], tree(2)),
    model([3, 3, 8], tree(5)),
    ...nodes.slice(0, -1),
    shape(7, [
      [2, { _f: 0 }],
      [3, { _f: 1 }],
    ]),
    palette([0x6aa84f, 0xf0e6d2, 0xd02818, 0x7a5230, 0x2f7d32]),
  ]);
}

/** A Voxlap map of a blue-green mound, with a bridge floating over it. */
export function sampleVxl(side = 32) {
  return writeVoxlap(side, (x, y) => {
    const height = Math.round(8 * Math.sin((Math.PI * x) / side) * Math.sin((Math.PI * y) / side));
    const color = 0x2060c0 + height * 0x000df0;
    const ground = { start: 250 - height, top: [color, color] };
    return column(y === side / 2 ? [{ start: 234, end: 237, top: [0xd0a060], under: [0x604020] }, ground] : [ground]);
  });
}

export function sampleFiles() {
  return { 'model.vox': sampleVox(), 'map.vxl': sampleVxl() };
}
