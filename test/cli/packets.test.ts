import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ProgressBar } from '../../bindings/cli/commands/packets/progress.js';
import { interactPacket, PIG, recording, spawnPacket, stream, velocityPacket, zipped } from '../packets/reference.js';
import { kinevox, scratchFolder } from '../support/cli.js';

const packets = [
  spawnPacket(774, { ...PIG, entityId: 8, yaw: 0 }),
  velocityPacket(774, { entityId: -7, vector: [0, 3, 0] }),
  spawnPacket(774, PIG),
];
const records = recording(packets).bytes;
const use = interactPacket(775, { entityId: 5, vector: [0, 1, 0], action: 2, hand: 1, sneaking: 0 });

function setUp(files = {}) {
  const cwd = scratchFolder({
    'match.mcpr': zipped(records, { protocol: 774 }),
    'cut.tmcpr': records.subarray(0, -1),
    'raw.bin': stream(packets, 256).bytes,
    ...files,
  });
  return { cwd, run: (line, input = undefined) => kinevox(['packets', ...line.split(' ')], { cwd, input }) };
}

test('summarises a replay', () => {
  expect(setUp().run('match.mcpr')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: `Input                replay, protocol 774
Set Entity Velocity  1
Spawn Entity         2
Interact             0
Entities             3
Time                 0.15 s to 0.25 s
Fastest              entity -7, 3.000 blocks per tick at 0.20 s
`,
  });
});

test("finds an unsaved recording's protocol beside it", () => {
  const { run } = setUp({ 'recording.tmcpr': records, 'metaData.json': '\ufeff{"protocol":774}' });
  expect(JSON.parse(run('. --json --entity 300').stdout)).toMatchObject({ protocol: '774', velocities: 0, spawns: 1 });
});

test('writes the chosen entities as CSV', () => {
  const { cwd, run } = setUp();
  expect(run('match.mcpr --entity -7,1 --entity 300 -o out.csv')).toMatchObject({ status: 0, stdout: '' });
  expect(readFileSync(join(cwd, 'out.csv'), 'utf8').split('\n')).toEqual([
    'timeMs,kind,entityId,x,y,z,frameStart,frameEnd,uuid,type,positionX,positionY,positionZ,pitch,yaw,headYaw,data',
    '200,velocity,-7,0,3,0,109,129,,,,,,,,,',
    '250,spawn,300,1,0,-1,129,191,00112233-4455-6677-8899-aabbccddeeff,101,-5.5,64,10000000,-64,127,3,0',
    '',
  ]);
});

test('writes JSON Lines of a raw stream on standard input', () => {
  const { stdout } = setUp().run('- -p 26.1 --direction serverbound --format jsonl', stream([use]).bytes);
  const place = { frameStart: 0, frameEnd: 11 };
  const fields = { action: 2, hand: 1, sneaking: 0 };
  expect(JSON.parse(stdout)).toEqual({ kind: 'interact', entityId: 5, x: 0, y: 1, z: 0, ...place, ...fields });
});

test('reads a stream with compression, and says what to check when it finds nothing', () => {
  const { run } = setUp();
  expect(JSON.parse(run('raw.bin -p 774 --compression-threshold 256 --json').stdout).spawns).toBe(2);
  expect(run('raw.bin -p 774').stderr).toContain('--compression-threshold');
});

test('a cut recording gives its rows and fails; a malformed one leaves no file', () => {
  const { cwd, run } = setUp({ 'bad.bin': Buffer.concat([stream(packets).bytes, Buffer.of(0)]) });
  const stderr = 'kinevox: cut.tmcpr: The record at byte 129 is cut off: the input ends at byte 190\n';
  expect(run('cut.tmcpr -p 774 -o cut.jsonl')).toMatchObject({ status: 1, stderr });
  expect(readFileSync(join(cwd, 'cut.jsonl'), 'utf8').trim().split('\n')).toHaveLength(2);
  expect(run('bad.bin -p 774 -o bad.csv').status).toBe(1);
  expect(existsSync(join(cwd, 'bad.csv'))).toBe(false);
  expect(run('bad.bin -p 774 --format jsonl').stdout.trim().split('\n')).toHaveLength(3);
});

test.each([
  ['missing.mcpr', 1, 'missing.mcpr: no such file'],
  ['raw.bin', 2, 'needs --protocol'],
  ['cut.tmcpr', 2, 'needs --protocol'],
  ['raw.bin -p 1.8', 2, '777 (26.3)'],
  ['match.mcpr --direction serverbound', 2, 'A replay is clientbound'],
  ['match.mcpr -o match.mcpr', 2, 'is the input'],
  ['text.mcpr -p 774', 1, 'Cannot read the zip'],
  ['-', 2, 'cannot be read from a pipe'],
])('packets %s fails in one line', (line, status, message) => {
  const result = setUp({ 'text.mcpr': '<html>Not found</html>' }).run(line, zipped(records, {}));
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(/^kinevox: .*\n$/) });
  expect(result.stderr).toContain(message);
});

test('the progress bar shows the part that is read, and clears its line', () => {
  const written = [];
  const bar = new ProgressBar({ write: (text) => written.push(text) });
  bar.show(1000, 2000);
  bar.clear();
  expect(written[0]).toBe(`\r\x1b[K[${'#'.repeat(15)}${'-'.repeat(15)}] 50%  1.0 kB of 2.0 kB`);
  expect(written.at(-1)).toBe('\r\x1b[K');
});
