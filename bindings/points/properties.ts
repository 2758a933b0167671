import type { Kind } from './types.js';

export const KINDS: readonly Kind[] = ['linear', 'vec3', 'vec4', 'rotation'];

/** How many numbers a key of this kind is written with, apart from its time. */
export function widthOf(kind: Kind): number {
  return kind === 'linear' ? 1 : kind === 'vec4' ? 4 : 3;
}

interface HeckProperty {
  /** As v3 spells it. */
  name: string;
  kind: Kind;
  /** Where it is not both a value of a track and a path of an object. */
  only?: 'track' | 'path';
  /** What follows the underscore in v2, where that is another name. */
  v2Name?: string;
  /** Keeps its underscore in v3's AnimateTrack too. */
  isFog?: boolean;
}

export const HECK_PROPERTIES: readonly HeckProperty[] = [
  { name: 'offsetPosition', kind: 'vec3', v2Name: 'position' },
  { name: 'offsetWorldRotation', kind: 'rotation', v2Name: 'rotation' },
  { name: 'localRotation', kind: 'rotation' },
  { name: 'scale', kind: 'vec3' },
  { name: 'dissolve', kind: 'linear' },
  { name: 'dissolveArrow', kind: 'linear' },
  { name: 'interactable', kind: 'linear' },
  { name: 'color', kind: 'vec4' },
  { name: 'definitePosition', kind: 'vec3', only: 'path' },
  { name: 'time', kind: 'linear', only: 'track' },
  { name: 'position', kind: 'vec3', only: 'track' },
  { name: 'localPosition', kind: 'vec3', only: 'track' },
  { name: 'rotation', kind: 'rotation', only: 'track' },
  { name: 'attenuation', kind: 'linear', only: 'track', isFog: true },
  { name: 'offset', kind: 'linear', only: 'track', isFog: true },
  { name: 'startY', kind: 'linear', only: 'track', isFog: true },
  { name: 'height', kind: 'linear', only: 'track', isFog: true },
];

let kindsByProperty: Map<string, Kind> | undefined;

/** The kind of one of Heck's properties, by its v3 name or with the underscore of v2. */
export function kindOfProperty(property: string): Kind | undefined {
  kindsByProperty ??= new Map(
    HECK_PROPERTIES.flatMap(({ name, kind }) => [[name, kind] as const, [`_${name}`, kind] as const]),
  );
  return kindsByProperty.get(property);
}
