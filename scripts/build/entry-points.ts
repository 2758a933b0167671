import { basename } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

/** The source of each entry point of package.json, by the name of its file in dist/. */
export const ENTRY_POINTS: Record<string, string> = Object.fromEntries(
  Object.values(manifest.exports).flatMap((conditions) =>
    typeof conditions === 'string'
      ? []
      : [[basename(conditions.default, '.js'), conditions.types.replace(/^\.\/dist\/types\/(.*)\.d\.ts$/, '$1.ts')]],
  ),
);
