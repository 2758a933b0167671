// Keys of an object that the game passes over. Editors and other mods add keys of their own, so only near misses count.
import { describe } from '../../core/arguments.js';
import type { ObjectSite, Site } from '../format/difficulty.js';
import { underscored } from '../format/difficulty.js';
import { EMPTY_SITE } from '../format/sites.js';
import type { Reader } from './reader.js';

type Holds = ObjectSite['list']['holds'];

const V2_CELL = ['_time', '_lineIndex', '_lineLayer', '_type'];
const V2_ARC = [
  ...['Time', 'LineIndex', 'LineLayer', 'CutDirection', 'ControlPointLengthMultiplier'].flatMap((name) => [
    `_head${name}`,
    `_tail${name}`,
  ]),
  ...['_colorType', '_sliderMidAnchorMode'],
];
const V3_SLIDER = ['b', 'x', 'y', 'c', 'd', 'tb', 'tx', 'ty'];
const V4_ENTRY = ['b', 'r', 'i'];
const V4_SLIDER = ['hb', 'tb', 'hr', 'tr'];

/** The base game's keys, by version and list. */
const FORMAT_KEYS: Record<number, Partial<Record<Holds, string[]>>> = {
  2: { notes: [...V2_CELL, '_cutDirection'], walls: [...V2_CELL, '_duration', '_width', '_height'], arcs: V2_ARC },
  3: {
    notes: ['b', 'x', 'y', 'c', 'd', 'a'],
    bombs: ['b', 'x', 'y'],
    walls: ['b', 'x', 'y', 'd', 'w', 'h'],
    arcs: [...V3_SLIDER, 'tc', 'mu', 'tmu', 'm'],
    chains: [...V3_SLIDER, 'sc', 's'],
  },
  4: {
    notes: V4_ENTRY,
    bombs: V4_ENTRY,
    walls: V4_ENTRY,
    arcs: [...V4_SLIDER, 'hi', 'ti', 'ai'],
    chains: [...V4_SLIDER, 'i', 'ci'],
  },
};

/** What Noodle Extensions and Chroma read from custom data in both versions, but for v2's underscore. */
const SHARED_FIELDS = [
  ...['track', 'animation', 'color', 'localRotation', 'scale', 'noteJumpMovementSpeed', 'noteJumpStartBeatOffset'],
  ...['flip', 'disableNoteGravity', 'disableNoteLook', 'disableBadCutDirection', 'disableBadCutSpeed'],
  ...['disableBadCutSaberType', 'disableDebris', 'link'],
];
/** v2's other fields, with the v3 field that does the same. */
const RENAMED: Readonly<Record<string, string>> = {
  _position: 'coordinates',
  _rotation: 'worldRotation',
  _interactable: 'uninteractable',
  _disableSpawnEffect: 'spawnEffect',
};
const V2_FIELDS = ['_fake', '_cutDirection'];
const V3_FIELDS = ['size', 'tailCoordinates'];

export class ObjectKeys {
  readonly #reader: Reader;
  readonly #customKey: string;
  readonly #fields: string[];
  readonly #isField: Set<string>;
  /** Keys that mappers bring along from the other version, with what they meant. */
  readonly #meant: Map<string, string>;
  readonly #ownKeys = new Map<Holds, { list: string[]; set: Set<string> }>();

  constructor(reader: Reader) {
    const { difficulty } = reader;
    const isV2 = difficulty.version === 2;
    this.#reader = reader;
    this.#customKey = difficulty.key('customData');
    const pairs = Object.entries(RENAMED);
    this.#fields = isV2
      ? [...SHARED_FIELDS.map(underscored), ...Object.keys(RENAMED), ...V2_FIELDS]
      : [...SHARED_FIELDS, ...Object.values(RENAMED), ...V3_FIELDS];
    this.#isField = new Set(this.#fields);
    this.#meant = new Map(
      isV2
        ? [...pairs, ['_scale', 'size']].flatMap(([v2, v3]) => [[v3, v2] as const, [`_${v3}`, v2] as const])
        : pairs.flatMap(([v2, v3]) => [[v2, v3] as const, [v2.slice(1), v3] as const]),
    );
    for (const [holds, keys] of Object.entries(FORMAT_KEYS[difficulty.version])) {
      const list = [...keys, this.#customKey];
      this.#ownKeys.set(holds as Holds, { list, set: new Set(list) });
    }
  }

  check(site: ObjectSite): void {
    const { list, set } = this.#ownKeys.get(site.list.holds) as { list: string[]; set: Set<string> };
    const strangers = strangersIn(site, set);
    if (strangers !== undefined) this.#checkOwn(site, strangers, list);
    if (site.custom === EMPTY_SITE) return;
    for (const key of strangersIn(site.custom, this.#isField) ?? []) {
      this.#warn(site.custom, key, this.#meant.get(key) ?? this.#reader.report.suggest(key, this.#fields));
    }
  }

  #checkOwn(site: ObjectSite, strangers: string[], known: string[]): void {
    const { difficulty, report } = this.#reader;
    const formatKeys = known.slice(0, -1);
    if (!formatKeys.some((key) => key in site.data)) {
      const message = `The object has none of v${difficulty.version}'s keys (${formatKeys.join(', ')}), so the game reads them all as 0`;
      report.warn('unknown-format', site.path, message);
      return;
    }
    // A field that is left out is 0 anyway.
    for (const key of strangers.filter((each) => site.data[each] !== 0)) {
      const isMisplaced = difficulty.version !== 4 && this.#isField.has(key) && !V2_FIELDS.includes(key);
      this.#warn(site, key, isMisplaced ? `${this.#customKey}.${key}` : report.suggest(key, known));
    }
  }

  #warn(site: Site, key: string, meant: string | undefined): void {
    const { difficulty, report } = this.#reader;
    if (meant === undefined) return;
    report.warn(
      'unknown-property',
      [...site.path, key],
      `The game ignores ${describe(key)} in v${difficulty.version}`,
      meant,
    );
  }
}

/** The keys that hold something and are not `known`, sorted. Undefined if there are none, as on nearly every object. */
function strangersIn({ data }: Site, known: ReadonlySet<string>): string[] | undefined {
  let strangers: string[] | undefined;
  for (const key in data) {
    if (known.has(key) || data[key] == null) continue;
    strangers ??= [];
    strangers.push(key);
  }
  return strangers?.sort();
}
