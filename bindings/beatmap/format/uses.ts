// Finds every use of a point definition in a difficulty.
import type { Difficulty, EventSite, NamedDefinition, ObjectSite, Site } from './difficulty.js';
import { COMPONENT_FIELDS, type Kind, type Place, propertyKeys } from './properties.js';
import { InnerSite } from './sites.js';
import { isObject, type JsonPath, objectOr } from './values.js';

/** One property of one object or event. */
export class PointUse {
  /** As written: points, a name, null or nonsense. A Vivify value is points only if it is an array. */
  readonly points: unknown;
  /** The event's easing, as written. */
  easing: unknown;

  /**
   * @param properties The v3 names of what it sets. For Vivify, the `id` of the property or the name of the setting.
   * @param target For Vivify: the material's asset, the animator's id, `global`, `renderSettings` or `qualitySettings`.
   */
  constructor(
    readonly place: 'object' | Place | 'component' | 'vivify',
    readonly owner: Site,
    readonly key: string,
    readonly kind: Kind,
    readonly properties: readonly string[],
    readonly target?: string,
  ) {
    this.points = owner.data[key];
  }

  /** Of `points`. */
  get path(): JsonPath {
    return [...this.owner.path, this.key];
  }
}

const SHADER_KINDS: Readonly<Record<string, Kind>> = {
  Float: 'linear',
  Keyword: 'linear',
  Color: 'vec4',
  Vector: 'vec4',
};
const ANIMATOR_KINDS: Readonly<Record<string, Kind>> = { Bool: 'linear', Float: 'linear', Integer: 'linear' };
const COLOR_SETTING = /Color$|^ambientLight$/;

/** The definitions that names stand for. */
export function definitionTable(
  difficulty: Difficulty,
  onRepeat?: (repeated: NamedDefinition, first: NamedDefinition) => void,
): Map<string, NamedDefinition> {
  const table = new Map<string, NamedDefinition>();
  for (const definition of difficulty.namedDefinitions()) {
    const first = table.get(definition.name);
    if (first === undefined) table.set(definition.name, definition);
    else onRepeat?.(definition, first);
  }
  return table;
}

/** Objects first, then events in file order. */
export function* allUses(difficulty: Difficulty): Generator<PointUse> {
  for (const object of difficulty.objects()) yield* usesOfObject(difficulty, object);
  for (const event of difficulty.events()) yield* usesOfEvent(difficulty, event);
}

export function usesOfObject(difficulty: Difficulty, { custom }: ObjectSite): PointUse[] {
  const key = difficulty.key('animation');
  return custom.data[key] == null ? [] : propertyUses(difficulty, difficulty.child(custom, key), 'object');
}

export function usesOfEvent(difficulty: Difficulty, event: EventSite): PointUse[] {
  const uses = findEventUses(difficulty, event);
  for (const use of uses) use.easing = event.fields.data[difficulty.key('easing')];
  return uses;
}

function findEventUses(difficulty: Difficulty, { type, fields }: EventSite): PointUse[] {
  if (type === 'AnimateTrack') return propertyUses(difficulty, fields, 'track');
  if (type === 'AssignPathAnimation') return propertyUses(difficulty, fields, 'path');
  if (difficulty.version === 2) return [];
  switch (type) {
    case 'AnimateComponent':
      return componentUses(fields);
    case 'SetMaterialProperty':
    case 'Blit':
      return vivifyUses(difficulty, fields, fields.data.asset, SHADER_KINDS);
    case 'SetGlobalProperty':
      return vivifyUses(difficulty, fields, 'global', SHADER_KINDS);
    case 'SetAnimatorProperty':
      return vivifyUses(difficulty, fields, fields.data.id, ANIMATOR_KINDS);
    case 'SetRenderingSettings':
      return settingUses(fields);
    default:
      return [];
  }
}

function propertyUses(difficulty: Difficulty, site: Site, place: 'object' | Place): PointUse[] {
  const uses: PointUse[] = [];
  for (const { key, kind, properties } of propertyKeys(
    difficulty.version,
    place === 'track' ? place : 'path',
  ).values()) {
    if (site.data[key] !== undefined) uses.push(new PointUse(place, site, key, kind, properties));
  }
  return uses;
}

function componentUses(fields: Site): PointUse[] {
  return Object.entries(COMPONENT_FIELDS).flatMap(([component, names]) => {
    const site = new InnerSite(objectOr(fields.data[component]), fields, component);
    const written = names.filter((name) => site.data[name] !== undefined);
    return written.map((name) => new PointUse('component', site, name, 'linear', [name]));
  });
}

function vivifyUse(site: Site, key: string, kind: Kind, target: unknown, id: unknown): PointUse {
  const name = (value: unknown) => (typeof value === 'string' ? value : '');
  return new PointUse('vivify', site, key, kind, [name(id)], name(target));
}

function vivifyUses(difficulty: Difficulty, fields: Site, target: unknown, kinds: typeof SHADER_KINDS): PointUse[] {
  const uses: PointUse[] = [];
  for (const site of difficulty.items(fields, 'properties')) {
    const { type, id } = site.data;
    if (typeof type === 'string' && Object.hasOwn(kinds, type)) {
      uses.push(vivifyUse(site, 'value', kinds[type], target, id));
    }
  }
  return uses;
}

function settingUses(fields: Site): PointUse[] {
  return ['renderSettings', 'qualitySettings'].flatMap((target) => {
    const data = fields.data[target];
    if (!isObject(data)) return [];
    const site = new InnerSite(data, fields, target);
    return Object.keys(data)
      .filter((name) => typeof data[name] !== 'string')
      .sort()
      .map((name) => vivifyUse(site, name, COLOR_SETTING.test(name) ? 'vec4' : 'linear', target, name));
  });
}
