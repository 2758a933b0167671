import { openMapZip } from 'kinevox/beatmap';
import { AUDIO_DATA, INFO_V4, zipOf } from '../../beatmap/files/packages.js';
import { inFolder, MAP_FILES } from '../../beatmap/files/sample-files.js';
import type { FuzzTarget } from '../target.js';

export default {
  format: 'bytes',
  seeds: () => [
    zipOf(MAP_FILES),
    zipOf(inFolder('map', { 'info.dat': INFO_V4, 'HardStandard.dat': '{}', 'ExpertStandard.dat': '[]' }), { level: 0 }),
    zipOf({ 'Easy.dat': '{"version":"4.0.0"}', 'AudioData.dat': AUDIO_DATA }, { level: 0 }),
  ],
  async run(input) {
    const { difficulties, song } = await openMapZip(input);
    const summary: unknown[] = [await song?.read()];
    for (const { read, ...listing } of difficulties) summary.push([listing, await read()]);
    return summary;
  },
} satisfies FuzzTarget;
