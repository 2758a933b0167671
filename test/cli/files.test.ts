// What holds for the files of every command.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../bindings/cli/io/output.js';
import { EXPERT, HARD } from '../beatmap/files/sample-files.js';
import { sampleFiles as packetFiles } from '../packets/sample-files.js';
import { CLI, scratchFolder } from '../support/cli.js';
import { sampleFiles as voxelFiles } from '../voxel/files/sample-files.js';
import { mapFolder } from './maps.js';

const FILES = { ...voxelFiles(), ...(await packetFiles()), 'points.json': '[[0, 0], [1, 1]]' };
const RENDER = '--size 8 --backend wasm';

/** Every file and folder below `root`, with its content. */
const snapshot = (root) =>
  readdirSync(root, { recursive: true })
    .sort()
    .map((name) => [name, statSync(join(root, name)).isFile() && readFileSync(join(root, name), 'base64')]);

const shell = (line, cwd) =>
  spawnSync('bash', ['-c', line.replace('kinevox', `"${process.execPath}" "${CLI}"`)], { cwd, encoding: 'utf8' });

function expectRefusal({ path }, line, status, message) {
  const before = snapshot(path(''));
  expect(shell(line, path('')), line).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(snapshot(path('')), line).toEqual(before);
}

test.each([
  `render model.vox -o model.vox ${RENDER}`,
  `render - -o model.vox ${RENDER} < model.vox`,
  'sample my-map/HardStandard.dat --definition lift -o my-map/Info.dat',
  'sample my-map -d Hard --definition lift -o my-map/ExpertStandard.dat',
  'plot - -o points.json < points.json',
  'sample points.json >> points.json',
  'optimize - -o my-map.zip < my-map.zip',
])('%s leaves its input alone', (line) => {
  expectRefusal(mapFolder(FILES), `kinevox ${line}`, 2, line.includes('Info') ? 'Info.dat' : 'the input');
});

test.each([
  ['points.json', 'sample [0] -o points.json'],
  ['points.json', `render model.vox -o points.json ${RENDER}`],
  ['points.json', 'packets match.mcpr -o points.json'],
  ['my-map.zip', 'optimize my-map.zip --in-place'],
  ['my-map/ExpertStandard.dat', 'optimize my-map --in-place'],
])('a read-only %s is kept by %s', (name, line) => {
  const folder = mapFolder(FILES);
  chmodSync(folder.path(name), 0o444);
  expectRefusal(folder, `kinevox ${line}`, 1, `${name}: permission denied`);
});

test.each([
  ['check', 'my-map/HardStandard.dat', '--stats'],
  ['check', 'my-map.zip', '-d Hard'],
  ['sample', 'points.json', ''],
  ['plot', 'points.json', ''],
  ['optimize', 'my-map/HardStandard.dat', '-o -'],
  ['inspect', 'model.vox', ''],
  ['render', 'map.vxl', `-o - ${RENDER}`],
])('%s reads %s from standard input', (command, name, flags) => {
  const { path } = mapFolder(FILES);
  const named = shell(`kinevox ${command} ${name} ${flags}`, path(''));
  const piped = shell(`cat ${name} | kinevox ${command} - ${flags}`, path(''));
  const withoutHeadline = ({ stdout }) => (command === 'check' ? stdout.replace(/^.*\): /, '') : stdout);
  expect([piped.status, withoutHeadline(piped)], piped.stderr).toEqual([0, withoutHeadline(named)]);
  expect(withoutHeadline(piped)).not.toBe('');
});

test('errors name standard input, and an endless one is refused', () => {
  const folder = mapFolder();
  for (const command of ['check', 'inspect', 'view']) {
    expectRefusal(folder, `kinevox ${command} - < /dev/null`, 1, 'kinevox: standard input: ');
  }
  expectRefusal(folder, 'kinevox optimize - --in-place < my-map.zip', 2, 'standard input cannot be changed');
  expectRefusal(folder, 'kinevox optimize - -o out/ < my-map.zip', 2, 'standard input has no name');
  expectRefusal(folder, 'kinevox check /dev/zero', 1, '/dev/zero: the file has more than the limit');
});

describe('a write that fails names its file and changes nothing', () => {
  // The shell counts blocks of 1,024 bytes, and the second difficulty is longer than two.
  const limited = 'trap "" XFSZ; ulimit -f 2; kinevox';
  const largeSecond = () => mapFolder({ 'my-map/ExpertStandard.dat': HARD + ' '.repeat(3000) });
  test.each([
    [`${limited} optimize my-map --in-place`, 'my-map/ExpertStandard.dat: file too large'],
    [`${limited} optimize my-map -o new/er/map`, 'new/er/map/ExpertStandard.dat: file too large'],
    [`${limited} view -o site`, 'kinevox: site/'],
    ['kinevox sample [0] -o /dev/full', '/dev/full: no space left'],
    ['kinevox sample [0] > /dev/full', 'standard output: no space left'],
    ['kinevox sample [0] -o my-map', 'my-map: is a folder'],
    ['kinevox sample [0] -o my-map.zip/a.csv', 'my-map.zip/a.csv: '],
  ])('%s', (line, message) => expectRefusal(largeSecond(), line, 1, message));

  test.each([
    'optimize my-map/ExpertStandard.dat -o -',
    'plot [[0,0],[1,1,\\"easeOutBounce\\"]]',
    'sample [0] --count 999',
    'render --help',
  ])('a short write to standard output is a failure: %s', (command) => {
    const { status, stderr } = shell(`${limited} ${command} > cut`, largeSecond().path(''));
    expect([status, stderr]).toEqual([1, 'kinevox: standard output: file too large\n']);
  });

  test('also while the files take their places', async () => {
    const folder = scratchFolder({ first: 'old' });
    const block = async () => {
      mkdirSync(join(folder, 'third'));
      return 'new';
    };
    const contents = { first: 'new', second: 'new', third: block, fourth: 'new' };
    const files = Object.entries(contents).map(([name, content]) => ({ path: join(folder, name), content }));
    await expect(writeFiles(files)).rejects.toMatchObject({ path: join(folder, 'third') });
    expect(snapshot(folder)).toEqual([
      ['first', btoa('old')],
      ['third', false],
    ]);
  });

  test('nor does an interruption', async () => {
    const cwd = scratchFolder();
    const child = spawn(process.execPath, [CLI, 'packets', '-', '-p', '774', '-o', 'new/rows.csv'], { cwd });
    child.stdin.write(Uint8Array.of(100));
    await expect.poll(() => readdirSync(cwd, { recursive: true }), { timeout: 60_000 }).toHaveLength(2);
    child.kill('SIGINT');
    expect([(await once(child, 'exit'))[1], readdirSync(cwd)]).toEqual(['SIGINT', []]);
  });
});

describe('files that were not named', () => {
  test('view replaces a page, a style sheet or an earlier export only with --force', () => {
    const folder = mapFolder({ ...FILES, 'a/index.html': 'mine', 'b/style.css': 'mine' });
    expectRefusal(folder, 'cd a; kinevox view -o .', 2, 'index.html is in the way');
    expectRefusal(folder, 'kinevox view -o b', 2, 'b/style.css is in the way');
    folder.outputOf('view model.vox -o site');
    folder.outputOf('view model.vox -o site');
    writeFileSync(folder.path('site/style.css'), 'restyled');
    writeFileSync(folder.path('model.vox'), 'saved again');
    expectRefusal(folder, 'kinevox view model.vox -o site', 2, 'give --force');
    folder.outputOf('view model.vox -o site --force');
    expect(readFileSync(folder.path('site/file/model.vox'), 'utf8')).toBe('saved again');
    expect(readFileSync(folder.path('site/style.css'), 'utf8')).not.toBe('restyled');
    folder.outputOf('view site/file/model.vox -o site');
  });

  test.each([
    ['model.vox', 'input.vox'],
    ['map.vxl', 'input.vxl'],
    ['my-map.zip', 'input.zip'],
    ['my-map/HardStandard.dat', 'input.dat'],
  ])('view calls a piped %s %s', (name, given) => {
    const { path } = mapFolder(FILES);
    expect(shell(`kinevox view - -o site < ${name}`, path('')).status).toBe(0);
    expect(readFileSync(path(`site/file/${given}`))).toEqual(readFileSync(path(name)));
  });

  test('a log that the shell opened is added to', () => {
    const { path } = mapFolder({ log: 'old\n' });
    shell('kinevox sample [0] --count 1 --format csv -o /dev/stdout >> log', path(''));
    expect(readFileSync(path('log'), 'utf8')).toMatch(/^old\ntime,/);
  });

  test('a path through a link and .. is written where it is read', () => {
    const { path, outputOf } = mapFolder({ 'far/in/a': '', 'far/map/Hard.dat': HARD, 'map/Hard.dat': 'mine' });
    symlinkSync('far/in', path('link'));
    outputOf('optimize link/../map --in-place --minify');
    expect(readFileSync(path('map/Hard.dat'), 'utf8')).toBe('mine');
    expect(statSync(path('far/map/Hard.dat')).size).toBeLessThan(HARD.length);
  });

  test('optimize keeps another map, with the same title or with no Info.dat', () => {
    const folder = mapFolder({ 'other/HardStandard.dat': EXPERT, 'bare/HardStandard.dat': HARD });
    expectRefusal(folder, 'kinevox optimize my-map -o other', 2, 'other/HardStandard.dat is in the way');
    expectRefusal(folder, 'kinevox optimize bare -o other', 2, 'other/HardStandard.dat is in the way');
    expectRefusal(folder, 'kinevox optimize my-map/HardStandard.dat -o other', 2, 'give --force');
    cpSync(folder.path('my-map'), folder.path('namesake'), { recursive: true });
    writeFileSync(folder.path('namesake/song.egg'), 'a cover version');
    expectRefusal(folder, 'kinevox optimize my-map -o namesake', 2, 'is in the way');
  });

  test('optimize replaces files in a folder with --force, but no input and no link', () => {
    const folder = mapFolder();
    folder.outputOf('optimize my-map -o small');
    folder.outputOf('optimize my-map -o small');
    writeFileSync(folder.path('my-map/song.egg'), 'a new mix');
    expectRefusal(folder, 'kinevox optimize my-map -o small', 2, 'small/song.egg is in the way');
    folder.outputOf('optimize my-map -o small --force');
    expect(readFileSync(folder.path('small/song.egg'), 'utf8')).toBe('a new mix');
    folder.outputOf('optimize my-map/HardStandard.dat -o small --minify --force');
    expect(readFileSync(folder.path('small/HardStandard.dat'), 'utf8')).not.toContain('\n');
    expectRefusal(folder, 'kinevox optimize my-map -o my-map --force', 2, 'is the input');
    rmSync(folder.path('small/song.egg'));
    symlinkSync(folder.path('my-map.zip'), folder.path('small/song.egg'));
    expectRefusal(folder, 'kinevox optimize my-map -o small --force', 2, 'remove that link');
  });

  test('nothing is written through a link to a folder, unless -o names it', () => {
    const folder = mapFolder({ ...FILES, 'my-map/art/deep/a.png': 'new', 'mine/deep/a.png': 'mine', 'out/b': '' });
    for (const name of ['art', 'file']) symlinkSync('../mine', folder.path(`out/${name}`));
    const advice = 'is in the way; name another folder with -o, or remove that link';
    expectRefusal(folder, 'kinevox optimize my-map -o out --force', 2, `out/art ${advice}`);
    expectRefusal(folder, 'kinevox view model.vox -o out', 2, `out/file ${advice}`);
    folder.outputOf('optimize my-map -o out/art');
    expect(readFileSync(folder.path('mine/art/deep/a.png'), 'utf8')).toBe('new');
  });
});

test('drafts that a killed run left are not packed, and other hidden files are', () => {
  const draft = '.HardStandard.dat.3b241101-e2bb-4255-8caf-4136c566a962';
  const { run, path } = mapFolder({ [`my-map/${draft}`]: '{', 'my-map/.editorconfig': 'mine' });
  expect(run('optimize my-map -o x.zip')).toMatchObject({ status: 0, stderr: expect.stringContaining(draft) });
  const hidden = Object.keys(unzipSync(readFileSync(path('x.zip')))).filter((name) => name.startsWith('.'));
  expect(hidden).toEqual(['.editorconfig']);
});

test.each(['check', 'optimize --dry-run'])('%s --json escapes what a terminal would act on', (command) => {
  const name = 'a\u009b2J\u202e\u200f.dat';
  const { stdout } = mapFolder({ [`odd/${name}`]: HARD }).run(`${command} odd --json`);
  expect(stdout).toContain('a\\u009b2J\\u202e\\u200f.dat');
  expect(JSON.parse(stdout).difficulties[0].file).toBe(name);
});

test('a link that leads nowhere is passed over in a map, and followed as an output', () => {
  const { run, outputOf, path } = mapFolder();
  symlinkSync('gone.png', path('my-map/cover.png'));
  for (const output of ['small', 'small.zip']) {
    const stderr = 'kinevox: my-map/cover.png is left out: it is a link that leads nowhere\n';
    expect(run(`optimize my-map -o ${output}`)).toMatchObject({ status: 0, stderr });
  }
  expect(readdirSync(path('small'))).toHaveLength(4);
  outputOf('sample [0] --count 1 --format csv -o my-map/cover.png');
  expect(readFileSync(path('my-map/gone.png'), 'utf8')).toContain('time,');
});
