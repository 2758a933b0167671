// The keys that stand for Heck's properties in each place of each version.
import { HECK_PROPERTIES } from '../../points/properties.js';
import type { Kind } from '../../points/types.js';
import type { Version } from './versions.js';

export type { Kind };

/** What one key of an event or of an `animation` object sets. */
export interface PropertyKey {
  key: string;
  kind: Kind;
  /** v3 names. In a v2 AnimateTrack, `_position` and `_rotation` each set two properties. */
  properties: string[];
}

/** `track` is AnimateTrack. `path` is AssignPathAnimation, and an object's own `animation`. */
export type Place = 'track' | 'path';

/** The components of AnimateComponent, with their fields. All are linear. */
export const COMPONENT_FIELDS: Readonly<Record<string, readonly string[]>> = {
  BloomFogEnvironment: /* @__PURE__ */ (() => HECK_PROPERTIES.filter(({ isFog }) => isFog).map(({ name }) => name))(),
  TubeBloomPrePassLight: ['colorAlphaMultiplier', 'bloomFogIntensityMultiplier'],
};

const tables: Record<Place, Map<string, PropertyKey>[]> = { track: [], path: [] };

export function propertyKeys(version: Version, place: Place): ReadonlyMap<string, PropertyKey> {
  tables[place][version] ??= buildTable(version, place);
  return tables[place][version];
}

function buildTable(version: Version, place: Place): Map<string, PropertyKey> {
  const table = new Map<string, PropertyKey>();
  for (const { name, kind, only = place, v2Name = name, isFog } of HECK_PROPERTIES) {
    const key = version === 2 || isFog ? `_${v2Name}` : name;
    if (only === place) table.set(key, { key, kind, properties: [...(table.get(key)?.properties ?? []), name] });
  }
  return table;
}
