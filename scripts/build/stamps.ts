// A stamp lists the files that a step of the build read, with their hash, so that the step can be left out next time.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

interface Stamp {
  sources: string[];
  hash: string;
}

/** Function names for profilers. They are left out of the package. */
export const KEEP_NAMES = Boolean(process.env.KINEVOX_PROFILE);

function hashOf(sources: string[]): string {
  const hash = createHash('sha256').update(String(KEEP_NAMES));
  for (const path of sources) hash.update(path).update(existsSync(path) ? readFileSync(path) : 'missing');
  return hash.digest('hex');
}

/** @param sources Default: those that the stamp lists. */
export function isFresh(name: string, sources?: string[]): boolean {
  if (!existsSync(`build/${name}.json`)) return false;
  const stamp: Stamp = JSON.parse(readFileSync(`build/${name}.json`, 'utf8'));
  return stamp.hash === hashOf(sources ?? stamp.sources);
}

export function writeStamp(name: string, sources: string[]): void {
  writeFileSync(`build/${name}.json`, JSON.stringify({ sources, hash: hashOf(sources) } satisfies Stamp));
}
