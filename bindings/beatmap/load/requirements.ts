// A mod acts only on a difficulty for which Info.dat lists it. Each one that is not listed gets one warning.
import { COLUMNS, LAYERS } from '../flight/grid.js';
import type { Difficulty, EventSite, ObjectSite, Site } from '../format/difficulty.js';
import { propertyKeys } from '../format/properties.js';
import { EMPTY_SITE } from '../format/sites.js';
import { type JsonPath, listOr, objectOr } from '../format/values.js';
import type { GridObject } from './grid-object.js';
import { CHROMA, MAPPING_EXTENSIONS, type MapSettings, NOODLE } from './map-options.js';
import { OBJECT_PROPERTIES } from './model.js';
import type { Report } from './report.js';

const VIVIFY = 'Vivify';

/** Mapping Extensions reads a number from here on as thousandths, or as degrees. */
const EXTENDED = 1000;

const NOODLE_FIELDS: readonly (readonly [v3Key: string, v2Key?: string])[] = [
  ['coordinates', '_position'],
  ['worldRotation', '_rotation'],
  ['size', '_scale'],
  ['uninteractable', '_interactable'],
  ['localRotation'],
  ['scale'],
  ['tailCoordinates'],
  ['noteJumpMovementSpeed'],
  ['noteJumpStartBeatOffset'],
  ['flip'],
  ['disableNoteGravity'],
  ['disableNoteLook'],
];

const EVENT_MODS = /* @__PURE__ */ new Map<unknown, string>([
  ['AssignTrackParent', NOODLE],
  ['AssignPlayerToTrack', NOODLE],
  ['AssignFogTrack', CHROMA],
  ['AnimateComponent', CHROMA],
  ['SetMaterialProperty', VIVIFY],
  ['SetGlobalProperty', VIVIFY],
  ['SetAnimatorProperty', VIVIFY],
  ['SetRenderingSettings', VIVIFY],
  ['Blit', VIVIFY],
  ['InstantiatePrefab', VIVIFY],
  ['AssignObjectPrefab', VIVIFY],
]);

/** Only Noodle moves notes and walls. The other properties of a track also serve Chroma and Vivify. */
const NOODLE_TRACK_PROPERTIES = ['dissolve', 'dissolveArrow', 'interactable', 'time'];
const V3_NOODLE_TRACK_PROPERTIES = ['offsetPosition', 'offsetWorldRotation'];

const movesObjects = (property: string) => property !== 'color' && OBJECT_PROPERTIES.includes(property);

export class Requirements {
  /** The mods that are neither listed nor reported yet. Empty where the requirements are unknown. */
  readonly #unlisted = new Set<string>();
  readonly #noodleFields: string[];
  readonly #noodleTrackKeys: string[];
  /** The names of the tracks that objects are on. They are gathered only while Noodle is unlisted. */
  readonly #objectTracks = new Set<unknown>();

  constructor(
    readonly difficulty: Difficulty,
    readonly report: Report,
    readonly settings: MapSettings,
  ) {
    const { requirements, runsChroma } = settings;
    const properties = [...NOODLE_TRACK_PROPERTIES, ...(difficulty.version === 2 ? [] : V3_NOODLE_TRACK_PROPERTIES)];
    this.#noodleTrackKeys = properties.map((name) => difficulty.key(name));
    this.#noodleFields = NOODLE_FIELDS.map(([v3Key, v2Key]) => difficulty.key(v3Key, v2Key));
    if (difficulty.version === 2) this.#noodleFields.push('_fake', '_cutDirection');
    if (requirements === undefined) return;

    for (const mod of [NOODLE, CHROMA, VIVIFY, MAPPING_EXTENSIONS]) {
      if (!(mod === CHROMA ? runsChroma : requirements.includes(mod))) this.#unlisted.add(mod);
    }
    if (requirements.includes(NOODLE) && requirements.includes(MAPPING_EXTENSIONS)) {
      const message = `Info.dat requires both ${NOODLE} and ${MAPPING_EXTENSIONS}, which do not work together`;
      report.warn('conflicting-requirements', '', message);
    }
    const { custom } = difficulty;
    const environment = difficulty.key('environment');
    if (listOr(custom.data[environment]).length > 0) this.#need(CHROMA, custom, environment);
  }

  checkObject(object: GridObject, site: ObjectSite): void {
    if (!this.settings.usesMappingExtensions) this.#checkGrid(object, site);
    const unlisted = this.#unlisted;
    if (unlisted.size === 0) return;
    const { column, layer, direction, width, height, wallType = 0 } = object;
    const largest = Math.max(Math.abs(column), Math.abs(layer), direction, Math.abs(width), Math.abs(height), wallType);
    if (largest >= EXTENDED) this.#need(MAPPING_EXTENSIONS, site);
    if (site.list.isFake) this.#need(NOODLE, site);
    const { custom } = site;
    if (custom === EMPTY_SITE || (!unlisted.has(NOODLE) && !unlisted.has(CHROMA))) return;
    if (unlisted.has(NOODLE)) for (const name of this.#tracksOf(custom)) this.#objectTracks.add(name);
    for (const key of this.#noodleFields) if (custom.data[key] != null) this.#need(NOODLE, custom, key);
    const colorKey = this.difficulty.key('color');
    if (custom.data[colorKey] != null) this.#need(CHROMA, custom, colorKey);
    this.#checkPaths(custom, this.difficulty.key('animation'));
  }

  /** Whether an event that would move objects or the player does nothing, for want of Noodle. */
  ignores({ type }: EventSite): boolean {
    return !this.settings.runsNoodle && EVENT_MODS.get(type) === NOODLE;
  }

  /** For a key of Chroma's in the custom data of a light event. */
  checkLight(custom: Site, key: string): void {
    this.#need(CHROMA, custom, key);
  }

  /** Walls may stand anywhere, and so may what Noodle places. */
  #checkGrid({ type, column, layer }: GridObject, site: ObjectSite): void {
    const isOnGrid = column >= 0 && column < COLUMNS && layer >= 0 && layer < LAYERS;
    if (isOnGrid || type === 'wall' || Math.max(Math.abs(column), Math.abs(layer)) >= EXTENDED) return;
    if (this.settings.runsNoodle && site.custom.data[this.difficulty.key('coordinates', '_position')] != null) return;
    const grid = `columns 0 to ${COLUMNS - 1} and layers 0 to ${LAYERS - 1}`;
    const message = `Column ${column}, layer ${layer} is outside the game's ${grid}, and Info.dat does not require ${MAPPING_EXTENSIONS}`;
    this.report.warn('off-grid', site.path, message);
  }

  checkEvent(event: EventSite): void {
    if (this.#unlisted.size === 0) return;
    const { type, fields } = event;
    const mod = EVENT_MODS.get(type);
    if (mod !== undefined) this.#need(mod, event);
    if (type === 'AssignPathAnimation') this.#checkPaths(event, this.difficulty.key('d', '_data'));
    if (type !== 'AnimateTrack') return;
    for (const key of this.#noodleTrackKeys) if (fields.data[key] != null) this.#need(NOODLE, fields, key);
    if (this.#tracksOf(fields).some((name) => this.#objectTracks.has(name))) {
      for (const [key, { properties }] of propertyKeys(this.difficulty.version, 'track')) {
        if (fields.data[key] != null && properties.some(movesObjects)) this.#need(NOODLE, fields, key);
      }
    }
    const colorKey = this.difficulty.key('color');
    if (fields.data[colorKey] != null) this.#need(CHROMA, fields, colorKey);
  }

  #tracksOf({ data }: Site): unknown[] {
    return [data[this.difficulty.key('track')] ?? []].flat();
  }

  #checkPaths(owner: Site, ownerKey: string): void {
    if (owner.data[ownerKey] == null) return;
    for (const [key, { properties }] of propertyKeys(this.difficulty.version, 'path')) {
      if (objectOr(owner.data[ownerKey])[key] == null) continue;
      this.#need(properties[0] === 'color' ? CHROMA : NOODLE, owner, ownerKey, key);
    }
  }

  #need(mod: string, site: Site, ...steps: JsonPath): void {
    if (!this.#unlisted.delete(mod)) return;
    const lists = mod === CHROMA ? '_requirements or _suggestions' : '_requirements';
    const message = `The game ignores all data of ${mod}, since Info.dat does not list that mod under ${lists}`;
    this.report.warn('missing-requirement', [...site.path, ...steps], message);
  }
}
