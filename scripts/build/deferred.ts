import { type BuildOptions, build, type Plugin } from 'esbuild';
import { licensesOf } from './licenses.js';

/**
 * Some libraries take longer to import than an entry point, and a synchronous call cannot await them. So a file named
 * `*.deferred.ts` exports one function that returns what it needs of them, and the build moves their code into that
 * function, where it costs nothing until it is called.
 */
export const deferLibraries: Plugin = {
  name: 'defer-libraries',
  setup(bundler) {
    bundler.onLoad({ filter: /\.deferred\.ts$/ }, async ({ path }) => {
      const options = { entryPoints: [path], bundle: true, metafile: true, write: false } satisfies BuildOptions;
      const { outputFiles, metafile } = await build({ ...options, globalName: 'inner' });
      const [name] = Object.values((await build({ ...options, format: 'esm' })).metafile.outputs)[0].exports;
      const licenses = await licensesOf(Object.keys(metafile.inputs));
      const body = `${outputFiles[0].text} return inner.${name}();`;
      return { contents: `/*!${licenses}*/\nexport function ${name}() { ${body} }` };
    });
  },
};
