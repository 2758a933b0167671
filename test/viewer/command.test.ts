import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { kinevox, scratchFolder } from '../support/cli.js';
import { difficulty, info, writeFolder } from './map-files.js';
import { startViewer } from './serve.js';

/** Unlike fetch, this sends the path and the Host header as they are given. */
async function get(address, path, options = {}) {
  const [response] = await once(request(address, { path, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const namedFile = (page) => page.match(/name="kinevox-file" content="([^"]*)"/)[1];

test('it serves the page and what the page loads, on 127.0.0.1', async () => {
  const address = await startViewer();
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const page = await get(address, '/?scale=1');
  expect([page.status, namedFile(page.body)]).toEqual([200, '']);
  const types = {};
  for (const [, name] of page.body.matchAll(/(?:src|href)="([^"]+)"/g)) {
    types[name] = (await get(address, `/${name}`)).headers['content-type'];
  }
  expect(types).toEqual({ 'icon.svg': 'image/svg+xml', 'style.css': 'text/css', 'main.js': 'text/javascript' });
});

test('it serves the one file as plain bytes and as it is now, and none of its neighbours', async () => {
  const name = `a #1 & 100% $&'.svg`;
  const folder = scratchFolder({ [name]: 'first', 'other.vox': 'private' });
  const address = await startViewer(join(folder, name));
  const path = `/${namedFile((await get(address, '/')).body)}`;
  expect(await get(address, path)).toMatchObject({
    body: 'first',
    headers: { 'content-type': 'application/octet-stream' },
  });
  writeFileSync(join(folder, name), 'second');
  expect((await get(address, path)).body).toBe('second');

  for (const other of ['/file/other.vox', '/other.vox', '/file/', '/../cli.js', '/%2e%2e/cli.js', '/chunks', '/%']) {
    expect([other, (await get(address, other)).status]).toEqual([other, 404]);
  }
  rmSync(join(folder, name));
  expect((await get(address, path)).status).toBe(404);
});

test('a bare recording comes with the metaData.json beside it, and no other file does', async () => {
  const cwd = scratchFolder({ 'a b.tmcpr': '', 'a.mcpr': '', 'metaData.json': '{}', 'mods.json': 'private' });
  const namedFor = async (name) => namedFile((await get(await startViewer(join(cwd, name)), '/')).body);
  expect(kinevox(['view', 'a b.tmcpr', '-o', 'site'], { cwd }).status).toBe(0);
  expect(readdirSync(join(cwd, 'site/file')).sort()).toEqual(['a b.tmcpr', 'metaData.json']);
  expect(namedFile(readFileSync(join(cwd, 'site/index.html'), 'utf8'))).toBe('file/a%20b.tmcpr file/metaData.json');
  expect(await namedFor('a.mcpr')).toBe('file/a.mcpr');
  rmSync(join(cwd, 'metaData.json'));
  expect(await namedFor('a b.tmcpr')).toBe('file/a%20b.tmcpr');
});

test('a folder, or its Info.dat, gives the files that the map has now, and none of their neighbours', async () => {
  const map = {
    'Info.dat': info('Map', ['Easy', 'Hard'], {}, 'song.egg'),
    'Easy.dat': difficulty(0),
    'song.egg': 'sound',
  };
  const folder = writeFolder({ ...map, 'Draft.dat': 'private', 'autosaves/1/Info.dat': '{' });
  const unzip = (bytes) =>
    Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, file]) => [name, Buffer.from(file).toString()]));
  expect(kinevox(['view', 'Info.dat', '-o', 'site'], { cwd: folder }).status).toBe(0);
  expect(unzip(readFileSync(join(folder, 'site/file/My map.zip')))).toEqual(map);

  const address = await startViewer(folder);
  const path = namedFile((await get(address, '/')).body);
  const served = async () => unzip(new Uint8Array(await (await fetch(address + path)).arrayBuffer()));
  writeFileSync(join(folder, 'Hard.dat'), 'new');
  expect(await served()).toEqual({ ...map, 'Hard.dat': 'new' });
  writeFileSync(join(folder, 'Info.dat'), '{');
  expect(await served()).toEqual({ 'Info.dat': '{' });
});

test('it answers only to its own name, and only to reads', async () => {
  const address = await startViewer();
  const statusFor = async (host) => (await get(address, '/', { headers: { host } })).status;
  expect(await statusFor(`localhost:${new URL(address).port}`)).toBe(200);
  expect([await statusFor('site.invalid'), await statusFor('localhost.site.invalid')]).toEqual([403, 403]);
  expect((await get(address, '/', { method: 'POST' })).status).toBe(405);
  expect(await get(address, '/main.js', { method: 'HEAD' })).toMatchObject({ status: 200, body: '' });
});

test('a port in use, a missing file and a folder without a map each give one line', async () => {
  const { port } = new URL(await startViewer());
  const folder = scratchFolder();
  const failures = [['--port', port], ['gone.vox'], ['.']].map((args) => kinevox(['view', ...args], { cwd: folder }));
  expect(failures.map(({ status, stderr }) => [status, stderr])).toEqual([
    [1, `kinevox: port ${port} is in use; choose another with --port\n`],
    [1, 'kinevox: gone.vox: no such file or directory\n'],
    [1, 'kinevox: .: There is no Info.dat and no difficulty (.dat) file\n'],
  ]);
});

test('--output writes the same site to a folder, with the file', async () => {
  const folder = scratchFolder({ 'model.vox': 'content' });
  expect(kinevox(['view', 'model.vox', '-o', 'site'], { cwd: folder }).status).toBe(0);
  const address = await startViewer(join(folder, 'model.vox'));
  for (const name of ['index.html', 'main.js', 'benchmark/worker.js', 'licenses.txt', 'file/model.vox']) {
    expect(readFileSync(join(folder, 'site', name), 'utf8')).toBe((await get(address, `/${name}`)).body);
  }
});
