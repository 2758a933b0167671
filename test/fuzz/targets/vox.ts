import { readVox } from 'kinevox/voxel';
import { useModel } from '../../voxel/files/use-model.js';
import {
  chunk,
  dictionary,
  group,
  ints,
  layer,
  model,
  palette,
  shape,
  transform,
  writeVox,
} from '../../voxel/files/vox-writer.js';
import type { FuzzTarget } from '../target.js';

const models = [
  model(
    [2, 3, 4],
    [
      [0, 0, 0, 1],
      [1, 2, 3, 2],
    ],
  ),
  model(
    [200, 1, 1],
    [
      [0, 0, 0, 3],
      [199, 0, 0, 255],
    ],
  ),
];

const graph = [
  transform(0, 1),
  group(1, [2, 3, 4]),
  transform(
    2,
    5,
    [
      { _t: '10 -200 3000', _r: 17 },
      { _f: 12, _t: '-9 0 0' },
    ],
    { _loop: 1 },
  ),
  transform(3, 6, [{ _r: 105 }], { _name: 'mirrored', _hidden: 0 }, 0),
  transform(4, 5, [{ _t: '100000 0 0' }], {}, 1),
  group(5, [3]),
  shape(6, [[0], [1, { _f: 2 }]]),
  layer(1, { _hidden: 1 }),
  chunk('META', dictionary({ _anim_range: '0 30' })),
  chunk('MATL', ints(1), dictionary({ _type: '_blend', _alpha: 0.5, _emit: 1, _flux: 2 })),
  chunk('MATT', ints(2, 2, 0x3f000000, 0)),
];

export default {
  format: 'bytes',
  seeds: () => [
    writeVox([chunk('PACK', ints(2)), ...models]),
    writeVox([...models, ...graph, palette([0, 0xff8000])], 200),
  ],
  run: (input) => useModel(readVox(input)),
} satisfies FuzzTarget;
