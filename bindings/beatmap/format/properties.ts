// The properties that Heck animates, and the keys that stand for them in each place of each version.
import { kindOfProperty } from '../../points/properties.js';
import type { Kind } from '../../points/types.js';
import type { Version } from './versions.js';

export type { Kind };

/** What one key of an event or of an `animation` object sets. */
export interface PropertyKey {
  kind: Kind;
  /** v3 names. In a v2 AnimateTrack, `_position` and `_rotation` each set two properties. */
  properties: string[];
}

/** `track` is AnimateTrack. `path` is AssignPathAnimation, and an object's own `animation`. */
export type Place = 'track' | 'path';

const PROPERTIES: [name: string, v2Key: string, only?: Place][] = [
  ['offsetPosition', '_position'],
  ['offsetWorldRotation', '_rotation'],
  ['localRotation', '_localRotation'],
  ['scale', '_scale'],
  ['dissolve', '_dissolve'],
  ['dissolveArrow', '_dissolveArrow'],
  ['interactable', '_interactable'],
  ['color', '_color'],
  ['definitePosition', '_definitePosition', 'path'],
  ['time', '_time', 'track'],
  ['position', '_position', 'track'],
  ['localPosition', '_localPosition', 'track'],
  ['rotation', '_rotation', 'track'],
];

/** In AnimateTrack these keep their underscore in v3 too. */
const FOG_PROPERTIES = ['attenuation', 'offset', 'startY', 'height'];

/** The components of AnimateComponent, with their fields. All are linear. */
export const COMPONENT_FIELDS: Readonly<Record<string, readonly string[]>> = {
  BloomFogEnvironment: FOG_PROPERTIES,
  TubeBloomPrePassLight: ['colorAlphaMultiplier', 'bloomFogIntensityMultiplier'],
};

const tables: Record<string, Map<string, PropertyKey>> = {};

export function propertyKeys(version: Version, place: Place): ReadonlyMap<string, PropertyKey> {
  tables[place + version] ??= buildTable(version, place);
  return tables[place + version];
}

function buildTable(version: Version, place: Place): Map<string, PropertyKey> {
  const table = new Map<string, PropertyKey>();
  for (const [name, v2Key, only = place] of PROPERTIES) {
    const key = version === 2 ? v2Key : name;
    const kind = kindOfProperty(name) as Kind;
    if (only === place) table.set(key, { kind, properties: [...(table.get(key)?.properties ?? []), name] });
  }
  if (place === 'track')
    for (const name of FOG_PROPERTIES) table.set(`_${name}`, { kind: 'linear', properties: [name] });
  return table;
}
