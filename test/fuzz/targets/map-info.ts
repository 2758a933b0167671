import { readMapInfo } from 'kinevox/beatmap';
import { INFO_V2, INFO_V4, toBytes } from '../../beatmap/files/packages.js';
import type { FuzzTarget } from '../target.js';

export default {
  format: 'json',
  seeds: () => [INFO_V2, INFO_V4].map(toBytes),
  run: (input) => readMapInfo(input),
} satisfies FuzzTarget;
