// workerd compiles WebAssembly only from imported files. So each of its entry points imports the modules that it
// needs, hands them to the library, and exports the ordinary entry point.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Metafile } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };

/** The names of the WASM modules in a built file and in all that it imports. */
function modulesOf({ outputs }: Metafile, file: string): string[] {
  const files = new Set([file]);
  for (const each of files) for (const { path, external } of outputs[each].imports) if (!external) files.add(path);
  const inputs = [...files].flatMap((each) => Object.keys(outputs[each].inputs));
  return inputs.filter((path) => path.endsWith('.wasm')).map((path) => basename(path, '.wasm'));
}

export function writeWorkerdEntries(metafile: Metafile): void {
  mkdirSync('dist/workerd', { recursive: true });
  for (const conditions of Object.values(manifest.exports)) {
    if (typeof conditions === 'string' || !('workerd' in conditions)) continue;
    const library = `../${basename(conditions.default)}`;
    const modules = modulesOf(metafile, conditions.default.slice('./'.length));
    const lines = [
      `import { useCompiledModule } from '${library}';`,
      ...modules.map((name, index) => `import module${index} from '../wasm/${name}.wasm';`),
      ...modules.map((name, index) => `useCompiledModule('${name}', module${index});`),
      `export * from '${library}';`,
    ];
    writeFileSync(conditions.workerd, `${lines.join('\n')}\n`);
  }
}
