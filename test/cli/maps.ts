import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { sampleFiles } from '../beatmap/files/sample-files.js';
import { kinevox, scratchFolder } from '../support/cli.js';

/** A folder with my-map/, my-map.zip and `files`, and the command line run in it. */
export function mapFolder(files = {}) {
  const cwd = scratchFolder();
  for (const [name, content] of Object.entries({ ...sampleFiles(), ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  const run = (line, options = {}) => kinevox(line.split(' '), { cwd, ...options });
  return {
    path: (name) => join(cwd, name),
    run,
    outputOf(line) {
      const { status, stdout, stderr } = run(line);
      expect(status, stderr).toBe(0);
      return stdout;
    },
    expectFailure(line, status, message) {
      const result = run(line);
      expect(result.stderr, line).toMatch(/^kinevox: .*\n$/);
      expect(result, line).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
    },
  };
}
