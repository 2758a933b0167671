import { readVxl } from 'kinevox/voxel';
import { sampleVxl } from '../../voxel/files/sample-files.js';
import { useModel } from '../../voxel/files/use-model.js';
import { span, writeVoxlap } from '../../voxel/files/vxl-writer.js';
import type { FuzzTarget } from '../target.js';

const floating = [...span(2, 1, 1, 0, [5]), ...span(2, 3, 2, 3, [6]), ...span(1, 7, 6, 5), ...span(0, 255, 253, 8)];
const ground = span(0, 62, 63, 0, [1, 2]);

export default {
  format: 'bytes',
  seeds: () => [sampleVxl(4), writeVoxlap(2, (x) => (x ? floating : ground))],
  run: (input) => useModel(readVxl(input)),
} satisfies FuzzTarget;
