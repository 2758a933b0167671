// Whole lists that the game passes over, because they belong to another version than the file states.
import type { Difficulty } from '../format/difficulty.js';
import { listOr, objectOr } from '../format/values.js';
import { OBJECT_LISTS, rootLists, VERSIONS } from '../format/versions.js';
import type { Report } from './report.js';

const HECK_KEYS = ['customEvents', 'environment'];

export function checkMisplacedData({ version, root: { data } }: Difficulty, report: Report): void {
  const own = rootLists(version);
  for (const key of new Set(VERSIONS.flatMap(rootLists))) {
    if (own.includes(key) || listOr(data[key]).length === 0) continue;
    report.warn('unknown-property', [key], `The game ignores ${key} in v${version}; check the file's version`);
  }
  if (version !== 4) return;
  const heckKeys = [...HECK_KEYS, ...OBJECT_LISTS[3].filter(({ isFake }) => isFake).map(({ key }) => key)];
  for (const key of heckKeys) {
    if (listOr(objectOr(data.customData)[key]).length === 0) continue;
    report.warn('unknown-property', ['customData', key], `Heck does not read v4, so the game ignores ${key}`);
  }
}
