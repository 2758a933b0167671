// A track exists only if something is put on it. Besides objects, these do that.
import type { EventSite } from '../format/difficulty.js';
import { type JsonObject, listOr, objectOr } from '../format/values.js';
import type { Reader } from './reader.js';

const DECLARING_EVENTS: unknown[] = ['AssignPlayerToTrack', 'AssignFogTrack', 'InstantiatePrefab', 'AssignTrackPrefab'];

/** So that the order of the file's keys does not show in the order of the tracks. */
function valuesByKey(object: JsonObject): unknown[] {
  return Object.keys(object)
    .sort()
    .map((key) => object[key]);
}

export function declareOtherTracks(reader: Reader, events: readonly EventSite[]): void {
  const { difficulty } = reader;
  const declare = (owner: unknown, key = 'track') => {
    for (const name of [objectOr(owner)[difficulty.key(key)]].flat()) {
      if (typeof name === 'string' && name !== '') reader.declareTrack(name);
    }
  };
  const custom = difficulty.custom.data;
  for (const piece of listOr(custom[difficulty.key('environment')])) {
    declare(piece);
    declare(objectOr(objectOr(piece)[difficulty.key('geometry')])[difficulty.key('material')]);
  }
  for (const material of valuesByKey(objectOr(custom[difficulty.key('materials')]))) declare(material);
  for (const { type, fields } of events) {
    if (type === 'AssignTrackParent') declare(fields.data, 'parentTrack');
    else if (type === 'AssignObjectPrefab') for (const part of valuesByKey(fields.data)) declare(part);
    else if (DECLARING_EVENTS.includes(type)) declare(fields.data);
  }
}
