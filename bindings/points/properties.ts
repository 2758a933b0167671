import type { Kind } from './types.js';

export const KINDS: readonly Kind[] = ['linear', 'vec3', 'vec4', 'rotation'];

/** How many numbers a key of this kind is written with, apart from its time. */
export function widthOf(kind: Kind): number {
  return kind === 'linear' ? 1 : kind === 'vec4' ? 4 : 3;
}

const PROPERTIES: Record<Kind, readonly string[]> = {
  linear: ['dissolve', 'dissolveArrow', 'interactable', 'time', 'attenuation', 'offset', 'startY', 'height'],
  vec3: ['offsetPosition', 'definitePosition', 'position', 'localPosition', 'scale'],
  vec4: ['color'],
  rotation: ['offsetWorldRotation', 'localRotation', 'rotation'],
};

let kindsByProperty: Map<string, Kind> | undefined;

/** The kind of one of Heck's properties, by its v3 name or with the underscore of v2. */
export function kindOfProperty(property: string): Kind | undefined {
  kindsByProperty ??= new Map(
    KINDS.flatMap((kind) => PROPERTIES[kind].flatMap((name) => [[name, kind] as const, [`_${name}`, kind] as const])),
  );
  return kindsByProperty.get(property);
}
