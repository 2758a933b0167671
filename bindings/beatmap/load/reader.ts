import { describe } from '../../core/arguments.js';
import { EASE_LINEAR, EASING_NAMES, easingNumber } from '../../points/easings.js';
import { warningAbout } from '../diagnostic.js';
import { readJsonArgument } from '../files/json.js';
import { Difficulty, type ObjectSite, refuseLongList, type Site, underscored } from '../format/difficulty.js';
import { type Place, propertyKeys } from '../format/properties.js';
import { CurveTable } from './curve-table.js';
import { Fields } from './fields.js';
import type { MapSettings } from './map-options.js';
import { checkMisplacedData } from './misplaced-data.js';
import type { Track } from './model.js';
import { Report } from './report.js';
import { Requirements } from './requirements.js';

/** Keys that mappers bring along from the other version, or from the other kind of event, with what they meant. */
const MEANT_KEYS: Readonly<Record<string, string>> = {
  position: 'offsetPosition',
  _position: 'offsetPosition',
  rotation: 'offsetWorldRotation',
  _rotation: 'offsetWorldRotation',
  worldRotation: 'offsetWorldRotation',
  offsetPosition: '_position',
  offsetWorldRotation: '_rotation',
};

/** What the parts of the loader share. */
export class Reader {
  readonly report = new Report();
  readonly fields = new Fields(this.report);
  readonly difficulty: Difficulty;
  readonly curves: CurveTable;
  readonly tracks = new Map<string, Track>();
  readonly requirements: Requirements;
  /** A caller's own object must stay as it is. */
  readonly #ownsJson: boolean;

  /** @param input JSON text, its bytes, or the parsed object. */
  constructor(input: unknown, settings: MapSettings) {
    const json = readJsonArgument('difficulty', input, {
      onExtra: (extra) => this.report.diagnostics.push(warningAbout(extra)),
      onLongList: refuseLongList,
    });
    this.#ownsJson = json !== input;
    this.difficulty = new Difficulty(json, (path, expected, actual) => this.report.badValue(path, expected, actual));
    this.#checkSpelling(this.difficulty.custom, ['customEvents', 'pointDefinitions']);
    checkMisplacedData(this.difficulty, this.report);
    this.requirements = new Requirements(this.difficulty, this.report, settings);
    this.curves = new CurveTable(this.difficulty, this.report);
  }

  /** The objects of the file. They can be walked once, since each is let go when it has been read. */
  takeObjects(): Iterable<ObjectSite> {
    return this.difficulty.objects(this.#ownsJson);
  }

  /** Reads each of `sites` with its beat, which the diagnostics made meanwhile carry. */
  each<Item extends Site>(sites: Iterable<Item>, read: (site: Item, beat: number) => void): void {
    const key = this.difficulty.key('b', '_time');
    for (const site of sites) {
      this.report.beat = this.fields.gameNumber(site, key) ?? 0;
      read(site, this.report.beat);
      this.report.beat = undefined;
    }
  }

  /** The track of that name, which exists from now on. */
  declareTrack(name: string): Track {
    let track = this.tracks.get(name);
    if (track === undefined) {
      track = { name, index: this.tracks.size, values: new Map(), paths: new Map(), parents: [] };
      this.tracks.set(name, track);
    }
    return track;
  }

  /** The tracks that an event names under `key`. Call it once all tracks are declared. */
  findTracks(site: Site, key: string): Track[] {
    const { report } = this;
    const errors = report.errorCount;
    const names = this.fields.names(site, key);
    if (names.length === 0 && report.errorCount === errors) {
      report.error('missing-track', site.path, `The event has no ${key}; the game discards it`);
    }
    return names.flatMap((name) => {
      const track = this.tracks.get(name);
      if (track !== undefined) return [track];
      const message = `Nothing is on the track ${describe(name)}; the game skips it`;
      report.warn('unknown-track', [...site.path, key], message, report.suggest(name, this.tracks));
      return [];
    });
  }

  /**
   * The number of the easing that `site` names. Linear if it names none, or, after an error, an unknown one.
   * @param loss What the game does then, to end the message.
   */
  easing(site: Site, loss: string): number {
    const key = this.difficulty.key('easing');
    const name = site.data[key];
    const easing = name == null ? EASE_LINEAR : easingNumber(name);
    if (easing === undefined) {
      const message = `Expected one of the 32 easings, got ${describe(name)}; the game ${loss}`;
      this.report.error('unknown-easing', [...site.path, key], message, this.report.suggest(name, EASING_NAMES));
    }
    return easing ?? EASE_LINEAR;
  }

  /** Reports each of `v3Keys` that `site` spells as the other version does. */
  #checkSpelling(site: Site, v3Keys: readonly string[]): void {
    const { version } = this.difficulty;
    for (const v3Key of v3Keys) {
      const wrongKey = version === 2 ? v3Key : underscored(v3Key);
      if (site.data[wrongKey] == null) continue;
      const message = `The game ignores ${describe(wrongKey)} in v${version}`;
      this.report.warn('unknown-property', [...site.path, wrongKey], message, this.difficulty.key(v3Key));
    }
  }

  /** The likeliest property for a key that is none. */
  suggestProperty(key: string, place: Place): string | undefined {
    const known = propertyKeys(this.difficulty.version, place);
    return Object.hasOwn(MEANT_KEYS, key) && known.has(MEANT_KEYS[key])
      ? MEANT_KEYS[key]
      : this.report.suggest(key, known);
  }
}
