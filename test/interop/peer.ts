import { createRequire } from 'node:module';

/** Loads a package of bench/package.json. */
export function requirePeer(name) {
  try {
    return createRequire(new URL('../../bench/package.json', import.meta.url))(name);
  } catch (cause) {
    throw new Error(`Cannot load ${name}: run \`npm ci --prefix bench\` first`, { cause });
  }
}
