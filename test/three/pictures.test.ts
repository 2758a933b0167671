import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { openPage } from './browser.js';
import { characters, glbOf, readCharacter } from './characters.js';

const [WIDTH, HEIGHT] = [176, 88];
/** Of 255. A pixel at the very edge of a triangle or a shadow may fall on the other side. */
const SAME_SHADE = 6;
const FOLDER = join(ROOT, 'out/three');

function countDifferent({ pixels: a }, { pixels: b }) {
  let count = 0;
  for (let at = 0; at < a.length; at += 4) count += [0, 1, 2].some((i) => Math.abs(a[at + i] - b[at + i]) > SAME_SHADE);
  return count;
}

/** For people: three.js's own picture above the crowd's. */
function save(name, { expected, actual }) {
  mkdirSync(FOLDER, { recursive: true });
  const data = Uint8Array.from([...expected.pixels, ...actual.pixels]);
  writeFileSync(join(FOLDER, `${name.replace(/\W+/g, '-')}.png`), encode({ width: WIDTH, height: 2 * HEIGHT, data }));
}

for (const kind of ['WebGLRenderer', 'WebGPURenderer']) {
  test(`in ${kind}, a crowd's picture is that of SkinnedMeshes with mixers, in one draw for each mesh`, async (context) => {
    const { page, complaints, downloaded } = await openPage(context, 'test/three/pictures-page.ts', {});
    const call = (name, ...args) => page.evaluate(async ([name, args]) => (await loaded)[name](...args), [name, args]);
    expect(await call('start', kind, WIDTH, HEIGHT)).toBe(kind === 'WebGPURenderer');

    const scenes = [{ name: 'generated', isPrepared: false }];
    for (const variation of await page.evaluate(async () => (await loaded).variations)) {
      scenes.push({ name: variation, variation, isPrepared: true });
    }
    for (const name of characters) {
      const glb = await glbOf(await readCharacter(name), { hasPictures: true });
      scenes.push({ name, base64: Buffer.from(glb).toString('base64'), isPrepared: true });
    }
    for (const scene of scenes) {
      const pictures = await call('draw', scene);
      const { empty, expected, actual, afterwards, count } = pictures;
      save(`${kind} ${scene.name}`, pictures);
      expect.soft(complaints.splice(0), scene.name).toEqual([]);
      const covered = countDifferent(empty, expected);
      expect.soft(covered, scene.name).toBeGreaterThan(500);
      expect.soft(countDifferent(expected, actual), scene.name).toBeLessThan(covered / 200);
      expect.soft(countDifferent(expected, afterwards), scene.name).toBe(0);
      // A point light's six views each cull other copies.
      if (!scene.name.includes('point light')) {
        expect.soft(count * (actual.draws - empty.draws), scene.name).toBe(expected.draws - empty.draws);
      }
    }
    expect(downloaded().includes('WebGPUBackend = class')).toBe(kind === 'WebGPURenderer');
    expect(downloaded()).not.toContain('kinevoxTrace');
  });
}
