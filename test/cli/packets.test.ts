import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Paths } from '../../bindings/cli/commands/packets/paths.js';
import { ProgressBar } from '../../bindings/cli/commands/packets/progress.js';
import { event, packetsOf } from '../packets/movement.js';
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

const walk = [
  event('login', { id: 1 }),
  event('own', { position: [0, 64, 0] }),
  event('spawn', { position: [4, 64, 0], vector: [0, 0, 0] }),
  event('move', { deltas: [[0, 0, 4 * 4096]] }),
  event('sync', { points: [[20, 64, 20]] }),
];
const walkFile = { 'walk.mcpr': zipped(recording(walk.flatMap((e) => packetsOf(774, e))).bytes, { protocol: 774 }) };

test('--track lists trajectories, with nothing for what is not known', () => {
  const { run } = setUp(walkFile);
  const lines = run('walk.mcpr --track --format csv').stdout.split('\n');
  expect(lines.slice(0, 4)).toEqual([
    'timeMs,entityId,cause,x,y,z,velocityX,velocityY,velocityZ,yaw,pitch,headYaw,onGround,frameStart,type,ticks,name',
    '200,1,teleport,0,64,0,0.5,0.25,-0.75,30,-20,,0,102,,,Me',
    '250,7,spawn,4,64,0,0,0,0,90,-45,22.5,0,173,0,,',
    '300,7,move,4,64,4,0,0,0,90,-45,22.5,1,229,0,,',
  ]);
  const own = JSON.parse(run('walk.mcpr --track --format jsonl --entity 1').stdout);
  expect(own).toMatchObject({ timeMs: 200, entityId: 1, cause: 'teleport', y: 64, headYaw: null });
  expect(JSON.parse(run('walk.mcpr --track --json').stdout)).toMatchObject({ moves: 4, entities: 2, lastTimeMs: 350 });
});

test('--track draws paths from above, and lifts the pen at a jump', () => {
  const { cwd, run } = setUp(walkFile);
  expect(run('walk.mcpr --track -o paths.svg')).toMatchObject({ status: 0, stderr: '' });
  const svg = readFileSync(join(cwd, 'paths.svg'), 'utf8');
  // 22 blocks from -1 on fill 800 pixels from 80 on.
  expect(svg).toContain('<title>entity 7</title><path d="M261.8 116.4L261.8 261.8M843.6 843.6"');
  expect(svg).toContain('<title>entity 1, Me (player)</title><path d="M116.4 116.4"');
});

const replayOf = (protocol, events) =>
  zipped(recording(events.flatMap((e) => packetsOf(protocol, e))).bytes, { protocol });
const still = { vector: [0, 0, 0] };
const HOSTILE = '=<b>"&,\x1b\u202e';
const fight = [
  event('login', { id: 1 }),
  event('info', {
    profiles: [
      [1, 'Alex'],
      [2, HOSTILE],
    ],
  }),
  event('spawn', { id: 55, uuid: 1, flags: 155, ...still }),
  event('spawn', { id: 77, uuid: 2, flags: 155, position: [9, 64, 9], ...still }),
  event('damage', { id: 55, ids: [77], flags: 34 }),
  event('explosion', { vector: [0.5, 0, 0] }),
  event('remove', { ids: [55] }),
  event('spawn', { id: 55, uuid: 3, ...still }),
  event('damage', { id: 55, flags: 10 }),
];
const fightFile = { 'fight.mcpr': replayOf(774, fight) };

test('--hits lists who hit whom, by the names that the ids had at the time', () => {
  const { run } = setUp(fightFile);
  expect(run('fight.mcpr --hits --format csv').stdout.replace(/,\d+$/gm, '').split('\n')).toEqual([
    'timeMs,entityId,name,attackerId,attackerName,damageType,knockbackX,knockbackY,knockbackZ,frameStart',
    '350,55,Alex,77,"\'=<b>""&,\\u001b\\u202e",34,,,',
    '400,1,Me,,,,0.5,0,0',
    '550,55,,,,10,,,',
    '',
  ]);
  const { stdout } = run('fight.mcpr --hits --format jsonl --entity 77');
  expect(JSON.parse(stdout)).toMatchObject({ name: 'Alex', attackerName: HOSTILE, knockbackX: null });
  expect(stdout).toMatch(/^[ -~]+\n$/);
});

test('--track names the players in the summary, the rows and the picture, and their names stay text', () => {
  const { run } = setUp(fightFile);
  const { stdout } = run('fight.mcpr --track');
  expect(stdout).toContain('Hits                 3\n');
  expect(stdout.split('\n\n')[1].split('\n')).toEqual([
    'Player               Entity  Hits dealt  Hits taken',
    'Me                        1           0           1',
    'Alex                     55           0           1',
    '=<b>"&,\\u001b\\u202e      77           1           0',
    '',
  ]);
  const rows = run('fight.mcpr --track --format jsonl --entity 55')
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows.map(({ cause, type, name }) => [cause, type, name])).toEqual([
    ['spawn', 155, 'Alex'],
    ['remove', 155, 'Alex'],
    ['spawn', 0, null],
  ]);
  const svg = run('fight.mcpr --track --format svg').stdout;
  const escaped = '=&#60;b&#62;&#34;&#38;,\\u001b\\u202e';
  for (const part of ['>Alex</text>', `>${escaped}</text>`, `<title>entity 77, ${escaped}</title>`])
    expect(svg).toContain(part);
});

test('with --track, the fastest entity is found by its moves too', () => {
  const run = (ticks) =>
    event('move', {
      id: 5,
      deltas: [
        [0, 0, 0],
        [3 * 4096, 0, 0],
      ].slice(ticks ? 0 : 1),
      isStepped: ticks,
    });
  const start = [
    event('spawn', { id: 6, ...still }),
    event('velocity', { id: 6, vector: [0, 0.08, 0] }),
    event('spawn', { id: 5, ...still }),
  ];
  const events = [...start, ...Array(13).fill(run(false)), event('sync', { id: 5, points: [[900, 64, 0]] })];
  const files = setUp({
    'run.mcpr': replayOf(774, events),
    'run.bin': stream(events.flatMap((e) => packetsOf(774, e))).bytes,
    'short.mcpr': replayOf(774, events.slice(0, 4)),
    // The second step takes 100 ticks.
    'steps.mcpr': replayOf(777, [start[2], run(true)]),
  });
  const fastest = (line) => files.run(`${line} --track`).stdout.match(/^Fastest +(.*)$/m)[1];
  expect(fastest('run.mcpr')).toBe('entity 5, 3.000 blocks per tick at 0.75 s');
  expect(fastest('short.mcpr')).toBe('entity 5, 3.000 blocks per tick at 0.30 s');
  expect(fastest('run.bin -p 774')).toBe('entity 5, up to 3.000 blocks per tick');
  expect(fastest('steps.mcpr')).toBe('entity 5, 0.030 blocks per tick at 0.20 s');
});

test.each([16, 40])('moves that arrive in a bunch after a lag of %i ticks make nobody faster', (lag) => {
  const step = event('move', { id: 5, deltas: [[1024, 0, 0]], isStepped: false });
  const events = [event('spawn', { id: 5, ...still }), ...Array(80).fill(step)];
  const bytes = Buffer.from(recording(events.flatMap((e) => packetsOf(774, e))).bytes);
  for (let at = 0, tick = 0; at < bytes.length; at += 8 + bytes.readInt32BE(at + 4), tick++) {
    if (tick >= 20 && tick < 20 + lag) bytes.writeInt32BE(50 * (20 + lag), at);
  }
  const { stdout } = setUp({ 'lag.tmcpr': bytes }).run('lag.tmcpr -p 774 --track --json');
  expect(JSON.parse(stdout).fastest).toMatchObject({ entityId: 5, blocksPerTick: 0.25 });
});

test('a long path is thinned, and keeps its shape and its ends', () => {
  const count = 300_000;
  const position = Float64Array.from({ length: 3 * count }, (_, at) => (at % 3 === 0 ? at / 3 : 0));
  const paths = new Paths();
  paths.add({ count, entityId: new Int32Array(count), cause: new Uint8Array(count).fill(1), position });
  const { points } = paths.byEntity.get(0);
  expect(points.length).toBeLessThanOrEqual(200_000);
  expect([points[0].x, points.at(-1).x]).toEqual([0, count - 1]);
  expect(points.every(({ x, isJump }, i) => i === 0 || (!isJump && x - points[i - 1].x <= 2))).toBe(true);
});

test('a path through a link and .. leads to one folder, for a recording and for its metadata', () => {
  const files = { 'recording.tmcpr': records, 'metaData.json': '{"protocol":774}' };
  const [far, { cwd, run }] = [scratchFolder(files), setUp({ 'metaData.json': '{"protocol":770}' })];
  mkdirSync(join(far, 'in'));
  symlinkSync(join(far, 'in'), join(cwd, 'link'));
  for (const path of ['link/..', 'link/../recording.tmcpr']) {
    expect(JSON.parse(run(`${path} --json`).stdout), path).toMatchObject({ protocol: '774', spawns: 2 });
  }
});

test("reads ReplayMod's crash folder, and keeps its files", () => {
  const { cwd, run } = setUp({ 'recording.tmcpr': records, 'metaData.json': '{"protocol":774}' });
  const changed = join(cwd, 'a.mcpr.tmp', 'changed');
  mkdirSync(changed, { recursive: true });
  for (const name of ['recording.tmcpr', 'metaData.json']) renameSync(join(cwd, name), join(changed, name));
  expect(JSON.parse(run('a.mcpr.tmp --json').stdout).spawns).toBe(2);
  const refusal = { status: 2, stderr: expect.stringContaining('is the input') };
  expect(run('a.mcpr.tmp -p 774 --json -o a.mcpr.tmp/changed/metaData.json')).toMatchObject(refusal);
  const stdin = openSync(join(cwd, 'raw.bin'));
  expect(kinevox(['packets', '-', '-p', '774', '-o', 'raw.bin'], { cwd, stdio: [stdin] })).toMatchObject(refusal);
  closeSync(stdin);
});

test('a zip that is cut gives its rows and fails; another protocol gives a warning', () => {
  const { cwd, run } = setUp({ 'cut.mcpr': zipped(records, { protocol: 774 }).subarray(0, -30) });
  expect(run('cut.mcpr -o cut.jsonl')).toMatchObject({ status: 1, stderr: expect.stringContaining('cut off') });
  expect(readFileSync(join(cwd, 'cut.jsonl'), 'utf8').trim().split('\n')).toHaveLength(3);
  expect(run('match.mcpr -p 26.1').stderr).toContain('warning: the file says that its protocol is 774');
});

test('a wrong protocol that no metadata contradicts fails, or at least gives a warning', () => {
  const { run } = setUp({ 'plain.bin': stream([packets[1], packets[1]]).bytes, 'bare.tmcpr': records });
  expect(run('plain.bin -p 775')).toMatchObject({ status: 1, stderr: expect.stringContaining('protocol 773 or 774') });
  expect(run('bare.tmcpr -p 775')).toMatchObject({ status: 0, stderr: expect.stringContaining('check --protocol') });
});

test.each([
  ['missing.mcpr', 1, 'missing.mcpr: no such file'],
  ['raw.bin', 2, 'needs --protocol'],
  ['cut.tmcpr', 2, 'needs --protocol'],
  ['raw.bin -p 1.8', 2, '777 (26.3)'],
  ['match.mcpr --direction serverbound', 2, 'A replay is clientbound'],
  ['match.mcpr -o match.mcpr', 2, 'is the input'],
  ['text.mcpr -p 774', 1, 'Cannot read the zip'],
  ['match.mcpr -o paths.svg', 2, 'needs --track'],
  ['match.mcpr --hits -o hits.svg', 2, 'Hits have no picture'],
  ['raw.bin -p 774 --hits --direction serverbound', 2, 'Only a server reports hits'],
  ['raw.bin -p auto', 2, 'needs --direction serverbound'],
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
