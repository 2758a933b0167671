// JSON objects with their places in the file. A path is built only when it is asked for, since few ever are.
import type { JsonObject, JsonPath } from './values.js';

/** A JSON object with its place in the file. */
export interface Site {
  readonly data: JsonObject;
  readonly path: JsonPath;
}

/** Stands for absent custom data, of which nothing can be reported. */
export const EMPTY_SITE: Site = { data: {}, path: [] };

/** The value under a key of `owner`, or with `index`, an item of the list there. */
export class InnerSite implements Site {
  constructor(
    readonly data: JsonObject,
    readonly owner: Site,
    readonly key: string,
    readonly index = -1,
  ) {}

  get path(): JsonPath {
    return this.index < 0 ? [...this.owner.path, this.key] : [...this.owner.path, this.key, this.index];
  }
}

/** One of the lists of a difficulty's objects. v2 keeps its bombs among the notes. */
export interface ObjectList {
  readonly key: string;
  readonly holds: 'notes' | 'bombs' | 'walls' | 'arcs' | 'chains';
  /** Whether it is in the custom data, where v3 keeps the objects that do not score. */
  readonly isFake: boolean;
}

/** A note, bomb, wall, arc or chain. In v4, `data` is only the timed entry, which points into tables. */
export class ObjectSite implements Site {
  /** The object's custom data, or EMPTY_SITE. */
  custom = EMPTY_SITE;

  constructor(
    readonly data: JsonObject,
    readonly list: ObjectList,
    readonly index: number,
  ) {}

  get path(): JsonPath {
    return this.list.isFake ? ['customData', this.list.key, this.index] : [this.list.key, this.index];
  }
}

export class EventSite extends InnerSite {
  type: unknown;
  /** The event's `d` or `_data`, or an empty object. */
  fields = EMPTY_SITE;
}
