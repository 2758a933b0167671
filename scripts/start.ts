// `npm start`: runs all three parts on generated data, beside pure JavaScript, and draws a picture.
import { encode } from 'fast-png';
import { QUICK_EFFORT } from '../bench/harness/measure.js';
import { BARE_ENVIRONMENT, runCase, speedup } from '../bench/harness/run.js';
import { formatRatio, formatTime } from '../bench/report/figures.js';
import { caseNamed } from '../bench/suites/index.js';
import { writeOutput } from '../bindings/cli/io/output.js';
import { table } from '../bindings/cli/io/text.js';
import { terrainStage } from '../examples/viewer/world/terrain/stage.js';

const SHOWN_CASES = ['lpvec3/encode-f64', 'lpvec3/decode-f64', 'points/mix', 'voxel/occupancy-mips', 'voxel/rays'];
const PICTURE_PATH = 'out/demo.png';

async function figures(): Promise<string> {
  const rows = [['Work', 'Per', 'WASM SIMD', 'Tuned JS', 'Ratio']];
  for (const name of SHOWN_CASES) {
    const result = await runCase(caseNamed(name), BARE_ENVIRONMENT, { effort: QUICK_EFFORT, roles: ['kinevox', 'js'] });
    const [ours, js] = ['kinevox', 'js'].map((role) => result?.timings.find((timing) => timing.role === role));
    if (!result || !ours || !js) throw new Error(`${name} lacks a kinevox or a JS figure`);
    rows.push([
      name,
      result.unit,
      formatTime(ours.nanoseconds),
      formatTime(js.nanoseconds),
      formatRatio(speedup(result, js)),
    ]);
  }
  return table(rows, ['left', 'left', 'right', 'right', 'right']);
}

function picture(): Uint8Array {
  const stage = terrainStage();
  const [width, height] = [1024, 576];
  const camera = stage.home(width / height);
  stage.stream?.(camera, Infinity);
  const { pixels } = stage.scene.render({ ...stage.picture(camera), camera, width, height, supersample: 2 });
  return encode({ width, height, data: pixels });
}

console.log('Same input, same output (checked). `npm run bench` measures more, and more carefully.\n');
console.log(await figures());
await writeOutput(PICTURE_PATH, picture());
console.log(`Wrote ${PICTURE_PATH}: airships on Heck curves over generated terrain, drawn by the WASM marcher.`);
