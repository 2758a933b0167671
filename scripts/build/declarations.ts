import { spawnSync } from 'node:child_process';
import { ABOVE_FLOOR } from './floor.js';

/** Returns the files that were compiled. */
function emit(project: string): string {
  const compile = ['node_modules/typescript/bin/tsc', '-p', project, '--listFiles'];
  const { status, stdout, stderr } = spawnSync(process.execPath, compile, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stdout.replace(/^\S+\.ts\n/gm, '') + stderr);
  return stdout;
}

/** Writes dist/types/, and so checks that the library uses no built-in that is newer than the floor, and none of Node's. */
export function writeDeclarations(): void {
  // The one entry point that is for Node only.
  emit('bindings/minecraft-protocol');
  // A dependency's types can bring such a description in.
  const newer = emit('tsconfig.build.json').match(ABOVE_FLOOR);
  if (newer) throw new Error(`The library was compiled against ${newer[0]}, which is above the floor`);
}
