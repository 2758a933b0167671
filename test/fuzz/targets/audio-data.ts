import assert from 'node:assert/strict';
import { loadBeatmap } from 'kinevox/beatmap';
import { AUDIO_DATA, toBytes } from '../../beatmap/files/packages.js';
import { SONG } from '../../beatmap/maps.js';
import { V4_MAP } from '../../beatmap/v4-maps.js';
import type { FuzzTarget } from '../target.js';

export default {
  format: 'json',
  seeds: () => [toBytes(AUDIO_DATA)],
  run(audioData, arena) {
    const beatmap = loadBeatmap(V4_MAP, { ...SONG, audioData, arena });
    const seconds = [0, 8, 30].map((beat) => beatmap.secondsAt(beat));
    assert(seconds.every(Number.isFinite) && seconds[0] <= seconds[1] && seconds[1] <= seconds[2]);
    return [beatmap.diagnostics, seconds, beatmap.frame(10).instances];
  },
} satisfies FuzzTarget;
