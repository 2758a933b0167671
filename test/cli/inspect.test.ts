import { VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { kinevox, scratchFolder } from '../support/cli.js';

test('a file that unpacks to more than --max-bytes is refused, by the name of that flag', () => {
  const scene = new VoxelScene();
  scene.addGrid({ vsid: 32, poolDims: [1, 1, 1] }).fillBox([0, 0, 0], [31, 31, 255], 1);
  const cwd = scratchFolder({ 'solid.kvs': scene.save() });
  const refused = kinevox(['inspect', 'solid.kvs', '--max-bytes', '1e6'], { cwd });
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining('raise --max-bytes')]);
  expect(kinevox(['inspect', 'solid.kvs', '--max-bytes', '2e6'], { cwd }).status).toBe(0);
});

test('a replay is sent on to the command that reads it', () => {
  const { status, stderr } = kinevox(['inspect', 'a.mcpr'], { cwd: scratchFolder({ 'a.mcpr': 'PK\x03\x04' }) });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^kinevox: a\.mcpr: .*kinevox packets/)]);
});
