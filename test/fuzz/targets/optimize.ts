import assert from 'node:assert/strict';
import { optimizeBeatmap } from 'kinevox/beatmap';
import { EXPERT, HARD } from '../../beatmap/files/sample-files.js';
import type { FuzzTarget } from '../target.js';

const V2 = `{"_version":"2.2.0","_notes":[{"_customData":{"_animation":{"_rotation":"a","_scale":"a",
"_color":[[1,0,0,1,0],[1,0,0,0.5,0.5,"lerpHSV"],[1,0,0,0,1]],"_interactable":[[1,0],[1,0.5,"easeStep"],[0,0.5]]}}}],
"_customData":{"_pointDefinitions":[{"_name":"a","_points":[[0,0,0,0],[0,1,0,0.1],[0,2,0,0.2],[0,3,0,0.3],
[0,4,0,0.4],[0,90,0,1,"splineCatmullRom","easeOutBack"]]}]}}`;
const TOLERANCE = 0.01;

export default {
  format: 'json',
  seeds: () => [
    ...[HARD, EXPERT, V2, V2.replaceAll(']]', '], /* end */ ]')].map((text) => Buffer.from(text)),
    Buffer.from(`\ufeff${V2}`, 'utf16le'),
  ],
  run(input) {
    const result = optimizeBeatmap(input, {
      tolerance: TOLERANCE,
      minify: input.length % 2 > 0,
      round: input.length % 3 > 0,
    });
    assert(result.maxError <= TOLERANCE && result.maxAngleError <= TOLERANCE);
    // A KinevoxError would pass for bad input, but the output must always parse.
    assert.doesNotThrow(() => assert.equal(optimizeBeatmap(result.output).keysBefore, result.keysAfter));
    return result;
  },
} satisfies FuzzTarget;
