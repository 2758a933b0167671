import { openMapZip } from 'kinevox/beatmap';
import { INFO_V4, zipOf } from '../../beatmap/files/packages.js';
import { inFolder, MAP_FILES } from '../../beatmap/files/sample-files.js';
import type { FuzzTarget } from '../target.js';

export default {
  format: 'bytes',
  seeds: () => [
    zipOf(MAP_FILES),
    zipOf(inFolder('map', { 'info.dat': INFO_V4, 'HardStandard.dat': '{}', 'ExpertStandard.dat': '[]' }), { level: 0 }),
    zipOf({ 'Easy.dat': '{"version":"3.0.0"}' }),
  ],
  async run(input) {
    const summary = [];
    for (const { read, ...listing } of (await openMapZip(input)).difficulties) summary.push([listing, await read()]);
    return summary;
  },
} satisfies FuzzTarget;
