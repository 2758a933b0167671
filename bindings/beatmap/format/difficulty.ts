// Where things are in a difficulty.
import { KinevoxError } from '../../core/errors.js';
import { MAX_LIST_LENGTH } from '../files/jsonc.js';
import { EMPTY_SITE, EventSite, InnerSite, ObjectSite, type Site } from './sites.js';
import { formatPath, isObject, type JsonPath, listOr, objectOr } from './values.js';
import { detectVersion, expectDifficulty, OBJECT_LISTS, rootLists, VERSIONS, type Version } from './versions.js';

export type { EventSite, ObjectSite, Site, Version };

export interface NamedDefinition {
  name: string;
  points: unknown;
  /** Of the points. */
  path: JsonPath;
}

function tooManyItems(list: JsonPath): KinevoxError {
  const path = formatPath(list);
  return new KinevoxError('too-many-items', `${path} has more than the limit of ${MAX_LIST_LENGTH} items`, { path });
}

const CUSTOM_LISTS = /^(_?customEvents|_?environment|_pointDefinitions|fake[A-Za-z]+)$/;

/** For the parser's `onLongList`. The lists that are never walked, such as v3's lights, may be of any length. */
export function refuseLongList(path: JsonPath): void {
  const [first, second] = path.map(String);
  const isAtRoot = path.length === 1 && VERSIONS.some((version) => rootLists(version).includes(first));
  if (isAtRoot || (path.length === 2 && /^_?customData$/.test(first) && CUSTOM_LISTS.test(second))) {
    throw tooManyItems(path);
  }
}

const underscoredKeys = /* @__PURE__ */ new Map<string, string>();

/** Always the same string for a key of ours, since an engine looks a new one up slowly. */
export function underscored(key: string): string {
  if (!underscoredKeys.has(key)) underscoredKeys.set(key, `_${key}`);
  return underscoredKeys.get(key) as string;
}

/** A parsed difficulty. Its walks pass over whatever is not of the shape they look for. */
export class Difficulty {
  readonly version: Version;
  readonly root: Site;
  /** Empty in v4, which Heck does not read. */
  readonly custom: Site;

  /**
   * @param onMisshapen Hears of each value that is passed over, with the shape it should have had.
   * @throws KinevoxError `not-a-difficulty` or `unsupported-version`.
   */
  constructor(
    json: unknown,
    readonly onMisshapen?: (path: JsonPath, expected: string, actual: unknown) => void,
  ) {
    expectDifficulty(json);
    this.version = detectVersion(json);
    this.root = { data: json, path: [] };
    this.custom = this.version === 4 ? EMPTY_SITE : this.child(this.root, this.key('customData'));
  }

  /** The spelling of a v3 key in this file. Without `v2Key`, v2 puts an underscore in front. */
  key(v3Key: string, v2Key?: string): string {
    return this.version === 2 ? (v2Key ?? underscored(v3Key)) : v3Key;
  }

  /** The object under `key`, or an empty one. */
  child(site: Site, key: string): Site {
    const value = site.data[key];
    if (value != null && !isObject(value)) this.onMisshapen?.([...site.path, key], 'an object', value);
    return new InnerSite(objectOr(value), site, key);
  }

  /**
   * The list under `key`, or an empty one.
   * @throws KinevoxError `too-many-items`.
   */
  list(site: Site, key: string): readonly unknown[] {
    const list = site.data[key];
    if (list != null && !Array.isArray(list)) this.onMisshapen?.([...site.path, key], 'an array', list);
    if (listOr(list).length > MAX_LIST_LENGTH) throw tooManyItems([...site.path, key]);
    return listOr(list);
  }

  /** The objects in the list under `key`. */
  *items(site: Site, key: string): Generator<Site> {
    const list = this.list(site, key);
    for (let index = 0; index < list.length; index++) {
      const data = list[index];
      if (isObject(data)) yield new InnerSite(data, site, key, index);
      else this.onMisshapen?.([...site.path, key, index], 'an object', data);
    }
  }

  /** @param isTaking Takes each out of the JSON once it is read, so that a large map is never in memory twice. */
  *objects(isTaking = false): Generator<ObjectSite> {
    const customKey = this.key('customData');
    for (const kind of OBJECT_LISTS[this.version]) {
      const owner = kind.isFake ? this.custom : this.root;
      const list = this.list(owner, kind.key) as unknown[];
      for (let index = 0; index < list.length; index++) {
        const data = list[index];
        if (!isObject(data)) {
          this.onMisshapen?.([...owner.path, kind.key, index], 'an object', data);
          continue;
        }
        const site = new ObjectSite(data, kind, index);
        if (this.version !== 4 && data[customKey] != null) site.custom = this.child(site, customKey);
        yield site;
        if (isTaking) list[index] = null;
      }
    }
  }

  /** The custom events, in file order. */
  *events(): Generator<EventSite> {
    const key = this.key('customEvents');
    for (const [index, data] of this.list(this.custom, key).entries()) {
      if (!isObject(data)) {
        this.onMisshapen?.([...this.custom.path, key, index], 'an object', data);
        continue;
      }
      const event = new EventSite(data, this.custom, key, index);
      event.type = data[this.key('t', '_type')];
      event.fields = this.child(event, this.key('d', '_data'));
      yield event;
    }
  }

  /** In file order. v2 can repeat a name, and then the first counts. */
  *namedDefinitions(): Generator<NamedDefinition> {
    if (this.version !== 2) {
      const { data, path } = this.child(this.custom, 'pointDefinitions');
      for (const name of Object.keys(data)) yield { name, points: data[name], path: [...path, name] };
      return;
    }
    for (const { data, path } of this.items(this.custom, '_pointDefinitions')) {
      if (typeof data._name === 'string') yield { name: data._name, points: data._points, path: [...path, '_points'] };
      else this.onMisshapen?.([...path, '_name'], 'a string', data._name);
    }
  }
}
