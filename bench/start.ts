// `npm start`: runs all three parts on generated data, beside pure JavaScript, and draws a picture.
import { encode } from 'fast-png';
import { writeOutput } from '../bindings/cli/io/output.js';
import { table } from '../bindings/cli/io/text.js';
import { terrainStage } from '../examples/viewer/world/terrain/stage.js';
import { QUICK_EFFORT } from './harness/measure.js';
import { BARE_ENVIRONMENT, type CaseResult, runCase } from './harness/run.js';
import { summaryRows } from './report/figures.js';
import { SAMPLER } from './report/headlines.js';
import { caseNamed } from './suites/index.js';

const PICTURE_PATH = 'out/demo.png';

async function figures(): Promise<string> {
  const results: CaseResult[] = [];
  for (const name of Object.keys(SAMPLER)) {
    const result = await runCase(caseNamed(name), BARE_ENVIRONMENT, {
      effort: QUICK_EFFORT,
      roles: ['kinevox', 'js', 'peer'],
    });
    if (result === undefined) throw new Error(`${name} needs a file or a device`);
    results.push(result);
  }
  return table(summaryRows(results, SAMPLER), ['left', 'right', 'right']);
}

function picture(): Uint8Array {
  const stage = terrainStage();
  const [width, height] = [1024, 576];
  const camera = stage.home(width / height);
  stage.stream?.(camera, Infinity);
  const { pixels } = stage.scene.render({ ...stage.picture(camera), camera, width, height, supersample: 2 });
  return encode({ width, height, data: pixels });
}

console.log('Same input, same output (checked). `npm run bench` adds the peers, real files and break-even sizes.\n');
console.log(await figures());
await writeOutput(PICTURE_PATH, picture());
console.log(`Wrote ${PICTURE_PATH}: airships on Heck curves over generated terrain, drawn by the WASM marcher.`);
