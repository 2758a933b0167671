// Where things are in a v2 or v3 difficulty.
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { formatPath, isObject, type JsonObject, type JsonPath, listOr, objectOr } from './values.js';

/** A JSON object with its place in the file. */
export interface Site {
  data: JsonObject;
  path: JsonPath;
}

/** An entry of one of the lists of notes, bombs, walls, arcs and chains. */
export interface ObjectSite extends Site {
  /** v2 keeps its bombs in the list of notes. */
  list: 'notes' | 'bombs' | 'walls' | 'sliders';
  inFakeList: boolean;
  /** The object's custom data, or an empty object. */
  custom: Site;
}

export interface EventSite extends Site {
  type: unknown;
  /** The event's `d` or `_data`, or an empty object. */
  fields: Site;
}

export interface NamedDefinition {
  name: string;
  points: unknown;
  /** Of the points. */
  path: JsonPath;
}

/** The largest real maps have under a million objects. */
export const MAX_LIST_LENGTH = 4_000_000;

type ListName = readonly [key: string, list: ObjectSite['list']];

const V2_LISTS: ListName[] = [
  ['_notes', 'notes'],
  ['_obstacles', 'walls'],
  ['_sliders', 'sliders'],
];
const V3_LISTS: ListName[] = [
  ['colorNotes', 'notes'],
  ['bombNotes', 'bombs'],
  ['obstacles', 'walls'],
  ['sliders', 'sliders'],
  ['burstSliders', 'sliders'],
];
const V3_FAKE_LISTS: ListName[] = [
  ['fakeColorNotes', 'notes'],
  ['fakeBombNotes', 'bombs'],
  ['fakeObstacles', 'walls'],
  ['fakeBurstSliders', 'sliders'],
];

function notADifficulty(reason: string): KinevoxError {
  return new KinevoxError('not-a-difficulty', `This is not a difficulty file: ${reason}`);
}

function detectVersion(root: JsonObject): 2 | 3 {
  if ('_difficultyBeatmapSets' in root || 'difficultyBeatmaps' in root) {
    throw notADifficulty('it is the Info.dat that lists the difficulties of a map');
  }
  const path = root.version === undefined ? '_version' : 'version';
  if (root[path] === undefined) {
    if (V2_LISTS.some(([key]) => key in root) || '_customData' in root) return 2;
    if (V3_LISTS.some(([key]) => key in root) || 'customData' in root) return 3;
    throw notADifficulty('it has no version, notes, walls or custom data');
  }
  const stated = root[path];
  const major = typeof stated === 'string' || typeof stated === 'number' ? Number.parseInt(`${stated}`, 10) : NaN;
  if (major === 3) return 3;
  if (major >= 0 && major < 3) return 2;
  const message =
    major === 4
      ? 'This is a v4 difficulty, and those have no Heck animation: the format has no place for custom data on ' +
        'objects, and Heck reads only v2 and v3'
      : `${path} must be 2.x or 3.x, got ${describe(stated)}`;
  throw new KinevoxError('unsupported-version', message, { path });
}

/** A parsed difficulty. Its walks pass over whatever is not of the shape they look for. */
export class Difficulty {
  readonly version: 2 | 3;
  readonly root: Site;
  readonly custom: Site;

  /**
   * @param onMisshapen Hears of each value that is passed over, with the shape it should have had.
   * @throws KinevoxError `not-a-difficulty` or `unsupported-version`.
   */
  constructor(
    json: unknown,
    readonly onMisshapen?: (path: JsonPath, expected: string, actual: unknown) => void,
  ) {
    if (!isObject(json)) throw notADifficulty(`it holds ${describe(json)} where an object belongs`);
    this.version = detectVersion(json);
    this.root = { data: json, path: [] };
    this.custom = this.child(this.root, this.key('customData'));
  }

  /** The spelling of a v3 key in this file. Without `v2Key`, v2 puts an underscore in front. */
  key(v3Key: string, v2Key?: string): string {
    return this.version === 3 ? v3Key : (v2Key ?? `_${v3Key}`);
  }

  /** The object under `key`, or an empty one. */
  child(site: Site, key: string): Site {
    const value = site.data[key];
    const path = [...site.path, key];
    if (value != null && !isObject(value)) this.onMisshapen?.(path, 'an object', value);
    return { data: objectOr(value), path };
  }

  /** The objects in the list under `key`. */
  *items(site: Site, key: string): Generator<Site> {
    const list = site.data[key];
    if (list != null && !Array.isArray(list)) this.onMisshapen?.([...site.path, key], 'an array', list);
    if (listOr(list).length > MAX_LIST_LENGTH) {
      const path = formatPath([...site.path, key]);
      throw new KinevoxError(
        'too-many-items',
        `${path} has ${listOr(list).length} items; the limit is ${MAX_LIST_LENGTH}`,
        { path },
      );
    }
    for (const [index, data] of listOr(list).entries()) {
      const path = [...site.path, key, index];
      if (isObject(data)) yield { data, path };
      else this.onMisshapen?.(path, 'an object', data);
    }
  }

  /** List by list in a fixed order, so that the order of the file's keys makes no difference. */
  *objects(): Generator<ObjectSite> {
    const customKey = this.key('customData');
    for (const inFakeList of this.version === 3 ? [false, true] : [false]) {
      for (const [key, list] of inFakeList ? V3_FAKE_LISTS : this.version === 3 ? V3_LISTS : V2_LISTS) {
        for (const site of this.items(inFakeList ? this.custom : this.root, key)) {
          yield { data: site.data, path: site.path, list, inFakeList, custom: this.child(site, customKey) };
        }
      }
    }
  }

  /** As `objects`, but takes each out of the JSON once it is read, so that a large map is never in memory twice. */
  *takeObjects(): Generator<ObjectSite> {
    for (const site of this.objects()) {
      yield site;
      const [key, index] = site.path.slice(-2) as [string, number];
      ((site.inFakeList ? this.custom : this.root).data[key] as unknown[])[index] = null;
    }
  }

  /** The custom events, in file order. */
  *events(): Generator<EventSite> {
    for (const site of this.items(this.custom, this.key('customEvents'))) {
      const type = site.data[this.key('t', '_type')];
      yield { data: site.data, path: site.path, type, fields: this.child(site, this.key('d', '_data')) };
    }
  }

  /** In file order. v2 can repeat a name, and then the first counts. */
  *namedDefinitions(): Generator<NamedDefinition> {
    if (this.version === 3) {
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
