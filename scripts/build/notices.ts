import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { licensesOf } from './licenses.js';

const COMPILER = 'node_modules/assemblyscript';

/** The notice at the head of AssemblyScript's maths routines, which come from musl and, through it, from Sun. */
function sunNotice(): string {
  const notice = readFileSync(`${COMPILER}/std/assembly/math.ts`, 'utf8').match(
    /^\/\/ SUN COPYRIGHT NOTICE\n(\/\/.*\n)+/m,
  );
  if (notice === null) throw new Error(`${COMPILER} no longer has Sun's notice where it was`);
  return notice[0].replace(/^\/\/ ?/gm, '');
}

/** Writes dist/NOTICES.txt, for the work of others that is in the package. A generated table has a NOTICE beside it. */
export async function writeNotices(): Promise<void> {
  const tables = readdirSync('bindings', { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('NOTICE'),
  );
  const parts = [
    'The WASM modules of kinevox contain routines of the standard library of AssemblyScript, such as its sine and cosine.',
    sunNotice(),
    readFileSync(`${COMPILER}/NOTICE`, 'utf8'),
    await licensesOf([COMPILER]),
    ...tables.map((path) => readFileSync(`bindings/${path}`, 'utf8')),
  ];
  writeFileSync('dist/NOTICES.txt', `${parts.map((part) => part.trim()).join('\n\n')}\n`);
}
