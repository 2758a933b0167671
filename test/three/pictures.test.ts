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

    function expectSame(name, pictures) {
      const { empty, expected, actual, mixed = actual } = pictures;
      save(`${kind} ${name}`, pictures);
      expect.soft(complaints.splice(0), name).toEqual([]);
      const covered = countDifferent(empty, expected);
      expect.soft(covered, name).toBeGreaterThan(300);
      for (const picture of [actual, mixed])
        expect.soft(countDifferent(expected, picture), name).toBeLessThan(covered / 200);
    }

    const variations = await page.evaluate(async () => (await loaded).variations);
    const scenes = [{ name: 'generated' }, ...variations.map((variation) => ({ name: variation, variation }))];
    for (const name of characters) {
      const glb = glbOf(await readCharacter(name, { hasFewClips: true }), { hasPictures: true });
      scenes.push({ name, base64: glb.toString('base64') });
    }
    for (const scene of scenes) {
      const pictures = await call('draw', scene);
      const lacksCrowd = kind === 'WebGPURenderer' && scene.name === 'generated';
      expect(pictures.warnings).toEqual(lacksCrowd ? [expect.stringContaining('await crowd.prepare(renderer)')] : []);
      expectSame(scene.name, pictures);
      const { empty, expected, actual, count } = pictures;
      // A lamp's six views each cull other copies.
      if (scene.name.includes('lamp')) continue;
      expect.soft(count * (actual.draws - empty.draws), scene.name).toBe(expected.draws - empty.draws);
    }
    if (kind === 'WebGPURenderer' && !process.env.KINEVOX_THREE) expectSame('motion vectors', await call('drawMotion'));
    expect(downloaded().includes('WebGPUBackend = class')).toBe(kind === 'WebGPURenderer');
    expect(downloaded()).not.toContain('kinevoxTrace');
  });
}
