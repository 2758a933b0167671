import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document } from '@gltf-transform/core';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { openPage } from './browser.js';
import { io } from './characters.js';

/** A red triangle that nods. */
function triangleGlb() {
  const document = new Document();
  const buffer = document.createBuffer();
  const floats = (type, ...values) =>
    document.createAccessor('', buffer).setType(type).setArray(Float32Array.from(values));
  const red = document.createMaterial().setBaseColorFactor([1, 0, 0, 1]).setMetallicFactor(0);
  const triangle = document.createPrimitive().setAttribute('POSITION', floats('VEC3', -1, 0, 0, 1, 0, 0, 0, 2, 0));
  const node = document.createNode('sail').setMesh(document.createMesh().addPrimitive(triangle.setMaterial(red)));
  document.createScene().addChild(node);
  const sampler = document
    .createAnimationSampler()
    .setInput(floats('SCALAR', 0, 1))
    .setOutput(floats('VEC4', 0, 0, 0, 1, 0.28, 0, 0, 0.96));
  const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath('rotation').setSampler(sampler);
  document.createAnimation('<b>nod</b>').addSampler(sampler).addChannel(channel);
  return io.writeBinary(document);
}

test('the example shows a dropped .glb as a crowd in either renderer, and names a file that is none', async (context) => {
  const markup = readFileSync(join(ROOT, 'examples/three/index.html'), 'utf8');
  const viewport = { width: 320, height: 320 };
  const { page, complaints } = await openPage(context, 'examples/three/crowd.js', { viewport, markup });
  const drop = async (name, bytes) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      [name, [...bytes]],
    );
    await page.dispatchEvent('main', 'drop', { dataTransfer });
  };
  const redPixels = async () => {
    const { data, channels } = decode(await page.screenshot());
    return data.filter((red, at) => at % channels === 0 && red > 100 && data[at + 1] < red / 2).length;
  };
  const expectCrowd = () => expect.poll(redPixels, { timeout: 100_000 }).toBeGreaterThan(300);

  await page.getByLabel('Characters').fill('4');
  expect(await redPixels()).toBe(0);
  await drop('sail.glb', await triangleGlb());
  await page.getByText('sail.glb: characters 4, draws 1').waitFor();
  await expectCrowd();
  expect(await page.getByLabel('Clip').locator('option').allTextContents()).toEqual(['All clips', '<b>nod</b>']);

  await page.getByLabel('Renderer').selectOption('WebGPURenderer');
  await page.locator('canvas[data-engine$="webgpu"]').waitFor();
  await drop('notes.txt', Buffer.from('hello'));
  await page.getByText('notes.txt cannot be shown: it is not a .glb file').waitFor();
  await expectCrowd();
  await page.getByLabel('Clip').selectOption('0');
  expect(await page.locator('#status').textContent()).toBe('sail.glb: characters 4, draws 1');
  expect(complaints).toEqual([]);
});
