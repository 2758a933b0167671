import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { matchFile, matchRecording } from '../minecraft/sample-files.js';
import { kinevox, scratchFolder } from '../support/cli.js';

const SMALL = ['-o', 'out.png', '--size', '48x36', '--supersample', '1', '--backend', 'wasm'];

/** `share(matches)` is that of the picture's pixels, if there is a picture. */
function render(files, ...args) {
  const cwd = scratchFolder(files);
  const { status, stderr } = kinevox(['render', Object.keys(files)[0], ...SMALL, ...args], { cwd });
  const data = existsSync(join(cwd, 'out.png')) ? decode(readFileSync(join(cwd, 'out.png'))).data : undefined;
  const pixels = data && Array.from({ length: data.length / 4 }, (_, at) => data.subarray(4 * at, 4 * at + 3));
  return {
    status,
    stderr,
    pixels,
    share: (matches) => pixels.filter((pixel) => matches(...pixel)).length / pixels.length,
  };
}

const isGrass = (r, g, b) => g > 1.2 * r && g > 1.5 * b;
const isLava = (r, g, b) => r > 240 && g < 180 && b < 80;

test('it draws the world at the time that is asked for, and by default in the middle', () => {
  const [middle, late] = [render({ 'a.mcpr': matchFile() }), render({ 'a.mcpr': matchFile() }, '--time', '0:07.5')];
  expect([middle.status, middle.stderr, middle.share(isLava)]).toEqual([0, '', 0]);
  expect(middle.share(isGrass)).toBeGreaterThan(0.4);
  expect(late.share(isLava)).toBeGreaterThan(0.05);
});

test('it follows a player by name, in a bare recording that is cut short', () => {
  const files = { 'recording.tmcpr': matchRecording().subarray(0, -200), 'metaData.json': '{"protocol":770}' };
  const { status, stderr, pixels } = render(files, '--time', '1', '--follow', 'steve', '--position', '4.5,65,16');
  expect([status, stderr]).toEqual([0, expect.stringContaining('it is cut short after 6 s')]);
  // His face is in the middle.
  const [r, g, b] = pixels[18 * 48 + 24];
  expect(r > g && g > b).toBe(true);
});

test.each([
  [2, /--time must be from 0 to 10 s, got 11 s/, ['--time', '11']],
  [2, /names nobody at 5 s; the players are Alex, a\\u001b\[2J/, ['--follow', 'Herobrine']],
  [1, /nothing to draw at 0 s; the first chunk comes at 0.2 s/, ['--time', '0']],
  [1, /limit of 9000 bytes of memory; --max-bytes allows more/, ['--max-bytes', '9000']],
  [2, /needs --protocol/, [], { 'a.tmcpr': matchRecording() }],
  [1, /a.vox: This is not a Minecraft recording/, ['--time', '1'], { 'a.vox': 'VOX ' }],
])('status %i, %s', (status, message, args, files = { 'a.mcpr': matchFile('a\x1b[2J') }) => {
  expect(render(files, ...args)).toMatchObject({ status, stderr: expect.stringMatching(message), pixels: undefined });
});
