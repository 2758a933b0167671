import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ENTRY_POINTS } from './entry-points.js';
import { ABOVE_FLOOR } from './floor.js';

const FOLDER = 'dist/types';

/** Returns the files that were compiled. */
function emit(project: string): string {
  const compile = ['node_modules/typescript/bin/tsc', '-p', project, '--listFiles'];
  const { status, stdout, stderr } = spawnSync(process.execPath, compile, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stdout.replace(/^\S+\.ts\n/gm, '') + stderr);
  return stdout;
}

/** TypeScript declares every file that it compiles, and most of them no entry point's types ever mention. */
function removeUnreachable(): void {
  const reached = new Set(Object.values(ENTRY_POINTS).map((source) => join(FOLDER, source.replace(/ts$/, 'd.ts'))));
  for (const file of reached) {
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/["'](\.[^"']+)\.js["']/g)) {
      reached.add(join(dirname(file), `${path}.d.ts`));
    }
  }
  for (const name of readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })) {
    const file = join(FOLDER, name);
    if (file.endsWith('.d.ts') && !reached.has(file)) for (const each of [file, `${file}.map`]) rmSync(each);
  }
}

/** Writes dist/types/, and so checks that the library uses no built-in that is newer than the floor, and none of Node's. */
export function writeDeclarations(): void {
  // The one entry point that is for Node only.
  emit('bindings/minecraft-protocol');
  // A dependency's types can bring such a description in.
  const newer = emit('tsconfig.build.json').match(ABOVE_FLOOR);
  if (newer) throw new Error(`The library was compiled against ${newer[0]}, which is above the floor`);
  removeUnreachable();
}
