import { readMapInfo } from 'kinevox/beatmap';
import { INFO_V2, INFO_V4, toBytes } from '../../beatmap/files/packages.js';
import type { FuzzTarget } from '../target.js';

const V2_SCHEME = { useOverride: true, colorScheme: { saberAColor: { r: 1, g: 0.5, b: 0, a: 1 } } };
const V4_SCHEME = { overrideNotes: true, overrideLights: true, saberBColor: '#0080FFFF', environmentColorW: 'ffffff' };

export default {
  format: 'json',
  seeds: () =>
    [
      { ...INFO_V2, _colorSchemes: [V2_SCHEME] },
      { ...INFO_V4, colorSchemes: [V4_SCHEME] },
    ].map(toBytes),
  run: (input) => readMapInfo(input),
} satisfies FuzzTarget;
