import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { MODULE_COUNT, MODULE_STATIC_BYTES, PAGE_BYTES } from '../../assembly/core/layout.js';
import { MODULE_NAMES, type ModuleName } from '../../bindings/core/kernel.js';
import { isFresh, KEEP_NAMES, writeStamp } from './stamps.js';

/** Address 0 stays unused, so that it can mean "none". */
const NULL_GUARD_BYTES = 1024;
const BUILD_INPUTS = ['asconfig.json', 'package-lock.json', 'scripts/build/wasm.ts', 'bindings/core/kernel.ts'];

/** An empty custom section, by which `useCompiledModule` tells the modules apart. */
function label(name: ModuleName): Buffer {
  const text = Buffer.from(`kinevox:${name}`);
  return Buffer.concat([Buffer.of(0, text.length + 1, text.length), text]);
}

/** A module asks for just the pages that its statics reach, so it links to a memory of `end` bytes only if they fit. */
function checkStaticsEnd(name: ModuleName, end: number): void {
  const module = new WebAssembly.Module(readFileSync(`build/${name}.wasm`));
  try {
    new WebAssembly.Instance(module, { env: { memory: new WebAssembly.Memory({ initial: end / PAGE_BYTES }) } });
  } catch (cause) {
    throw new Error(`assembly/${name} may import only memory, and keep ${MODULE_STATIC_BYTES} bytes of statics`, {
      cause,
    });
  }
}

async function compile(name: ModuleName): Promise<void> {
  const { default: asc } = await import('assemblyscript/asc');
  const staticStart = MODULE_NAMES.indexOf(name) * MODULE_STATIC_BYTES;
  const sources: string[] = [];
  const flags = [
    ...['--outFile', `build/${name}.wasm`, '--textFile', `build/${name}.wat`],
    ...['--memoryBase', String(staticStart + NULL_GUARD_BYTES)],
    ...(KEEP_NAMES ? ['--debug'] : []),
  ];
  const { error, stderr } = await asc.main([`assembly/${name}/index.ts`, ...flags], {
    readFile(file, folder) {
      // TypeScript needs `.js` in the imports of the layout files that both languages read.
      const path = resolve(folder, file.replace(/\.js\.ts$/, '.ts'));
      if (!existsSync(path)) return null;
      // Relative, so that a copy of the checkout looks at its own files.
      sources.push(relative('.', path));
      // Biome cannot parse a decorator on a function, so the source has it in a comment.
      return readFileSync(path, 'utf8').replace(/^\/\/ @inline$/gm, '@inline');
    },
  });
  process.stderr.write(stderr.toString());
  if (error) throw new Error(`assembly/${name}: ${error.message}`);
  checkStaticsEnd(name, staticStart + MODULE_STATIC_BYTES);
  writeFileSync(`build/${name}.wasm`, label(name), { flag: 'a' });
  writeStamp(name, [...new Set([...BUILD_INPUTS, ...sources])]);
}

/** Compiles the modules whose sources changed, into build/. */
export async function buildWasm(): Promise<void> {
  if (MODULE_NAMES.length !== MODULE_COUNT) throw new Error('MODULE_COUNT differs from the length of MODULE_NAMES');
  mkdirSync('build', { recursive: true });
  for (const name of MODULE_NAMES) if (!isFresh(name) || !existsSync(`build/${name}.wasm`)) await compile(name);
}
