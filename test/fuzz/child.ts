// Fuzzes one target. It is a process of its own, so that the parent can end it if it hangs.
import { openSync, writeSync } from 'node:fs';
import { inputAt } from './inputs.js';
import { createJudge } from './judge.js';

const { name, seed, seconds, progressPath } = JSON.parse(process.argv[2]);
const { default: target } = await import(`./targets/${name}.js`);
const seeds = (await target.seeds()).map((bytes) => new Uint8Array(bytes));
const judge = await createJudge(target, seeds);
const progress = openSync(progressPath, 'w');

let accepted = 0;
let index = 0;
for (const end = Date.now() + seconds * 1000; Date.now() < end; index++) {
  writeSync(progress, String(index), 0);
  if (await judge(inputAt(target.format, seeds, seed, index), index)) accepted++;
}
console.log(`${name}: ${index} inputs, ${accepted} accepted, ${index - accepted} refused, no faults`);
