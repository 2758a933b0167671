import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SUCCESS = 'all parts work\n';

/** Returns standard output; throws with both outputs unless the status is 0. */
export function run(command, args, cwd, settings = {}) {
  // npm hands its own settings down to scripts, and a user's npm would not have them.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_reg)/.test(name)));
  try {
    return execFileSync(command, args, {
      cwd,
      env: { ...env, ...settings, NO_COLOR: '1' },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A new project outside the checkout, with the files of consumer/ and kinevox installed from `source`. */
export function installFrom(source) {
  const folder = mkdtempSync(join(tmpdir(), 'kinevox-consumer-'));
  cpSync(fileURLToPath(new URL('consumer', import.meta.url)), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  // The smoke test makes its zip with fflate.
  run('npm', ['install', '--prefer-offline', source, 'fflate'], folder);
  return folder;
}
