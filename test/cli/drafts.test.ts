// Faults that this machine's file system does not make by itself.
import { linkSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { writeFiles } from '../../bindings/cli/io/output.js';
import { scratchFolder } from '../support/cli.js';

vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal();
  return { ...fs, renameSync: vi.fn(fs.renameSync), linkSync: vi.fn(fs.linkSync) };
});
const fs = await vi.importActual('node:fs');
beforeEach(() => vi.resetAllMocks());

const NAMES = ['a', 'b', 'c'];
const failWith = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

function threeFiles() {
  const folder = scratchFolder({ a: 'old', b: 'old', c: 'old' });
  return {
    replace: () => writeFiles(NAMES.map((name) => ({ path: join(folder, name), content: 'new' }))),
    contents: () => NAMES.map((name) => readFileSync(join(folder, name), 'utf8')).join(),
    names: () => readdirSync(folder).sort(),
  };
}

test('a crash after any rename would leave every file there, old or new', async () => {
  const { replace, contents, names } = threeFiles();
  const seen = [];
  renameSync.mockImplementation((from, to) => {
    fs.renameSync(from, to);
    seen.push(contents());
  });
  await replace();
  expect([seen, names()]).toEqual([['new,old,old', 'new,new,old', 'new,new,new'], NAMES]);
});

test('a file that is busy for a moment is waited for', async () => {
  const { replace, contents, names } = threeFiles();
  renameSync.mockImplementationOnce(failWith('EPERM')).mockImplementationOnce(failWith('EBUSY'));
  await replace();
  expect([contents(), names()]).toEqual(['new,new,new', NAMES]);
});

test.each([true, false])('one that stays busy leaves all as they were (hard links: %s)', async (hasLinks) => {
  const { replace, contents, names } = threeFiles();
  if (!hasLinks) linkSync.mockImplementation(failWith('EPERM'));
  renameSync.mockImplementation((from, to) => (to.endsWith('b') ? failWith('EBUSY')() : fs.renameSync(from, to)));
  await expect(replace()).rejects.toMatchObject({ code: 'EBUSY' });
  expect([contents(), names()]).toEqual(['old,old,old', NAMES]);
});

test('a file that cannot be put back is kept, and the user is told where', async () => {
  const { replace, contents } = threeFiles();
  renameSync.mockImplementation(failWith('EIO')).mockImplementationOnce(fs.renameSync);
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const error = await replace().catch((thrown) => thrown);
  const said = write.mock.calls.join();
  write.mockRestore();
  const [, kept] = /a was replaced, and could not be put back; what it held is in (.+)/.exec(said);
  expect([error.code, contents(), readFileSync(kept, 'utf8')]).toEqual(['EIO', 'new,old,old', 'old']);
});
