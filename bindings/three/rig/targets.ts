// Finds what a track animates, as PropertyBinding does.
import { type KeyframeTrack, type Object3D, PropertyBinding } from 'three';
import type { RigChannel } from '../../animation/index.js';
import { isMesh, isObject3D, isSkinnedMesh } from '../kinds.js';
import { type Hierarchy, hasFixedMatrix } from './hierarchy.js';

interface Property {
  path: RigChannel['path'];
  /** The names of its numbers. */
  parts: string;
}

const PROPERTIES: Record<string, Property> = {
  position: { path: 'translation', parts: 'xyz' },
  quaternion: { path: 'rotation', parts: 'xyzw' },
  rotation: { path: 'rotation', parts: 'xyz' },
  scale: { path: 'scale', parts: 'xyz' },
  morphTargetInfluences: { path: 'weights', parts: '' },
};

/** A track, and the numbers that it sets. */
export interface Target {
  track: KeyframeTrack;
  object: Object3D;
  node: number;
  path: RigChannel['path'];
  /** As three.js names it. */
  property: string;
  /** The one number that is set, such as `y` or a morph target's index. Absent: all of them. */
  part?: string;
}

function parse(name: string): ReturnType<typeof PropertyBinding.parseTrackName> | undefined {
  try {
    return PropertyBinding.parseTrackName(name);
  } catch {
    return undefined;
  }
}

function objectWithin(holder: Object3D, name: string, index: string | undefined): unknown {
  const bones = isSkinnedMesh(holder) ? holder.skeleton?.bones : undefined;
  if (name === 'bones') return bones?.find((bone) => bone?.name === index) ?? bones?.[Number(index)];
  const inner: unknown = Reflect.get(holder, name);
  return index === undefined ? inner : Reflect.get(Object(inner), index);
}

function faultInKeys({ times, values }: KeyframeTrack, size: number, isSpline: boolean): string | undefined {
  const needed = times.length * size * (isSpline ? 3 : 1);
  if (values.length !== needed || needed === 0)
    return `its ${times.length} keys need ${needed} numbers, not ${values.length}`;
  const badTime = times.findIndex((time, key) => !Number.isFinite(time) || time < times[key - 1]);
  if (badTime >= 0) return `the time of key ${badTime} is out of order or not finite`;
  const badValue = values.findIndex((value) => !Number.isFinite(value));
  if (badValue >= 0) return `key ${Math.floor((badValue * times.length) / needed)} holds ${values[badValue]}`;
  return undefined;
}

/** GLTFLoader gives such tracks two tangents a key, and marks them so for the rest of three.js. */
export function isGltfSpline(track: KeyframeTrack): boolean {
  return Reflect.get(track, 'createInterpolant')?.isInterpolantFactoryMethodGLTFCubicSpline === true;
}

/** Returns a string, the cause, for a track that a rig cannot play. */
export function targetOf(track: KeyframeTrack, hierarchy: Hierarchy): Target | string {
  const parsed = parse(track.name);
  if (parsed === undefined) return 'three.js cannot parse its name';
  const { nodeName, objectName, objectIndex, propertyName: property, propertyIndex } = parsed;
  if (!Object.hasOwn(PROPERTIES, property) || objectName === 'material' || objectName === 'map') {
    return 'a rig plays only positions, rotations, scales and morph weights';
  }
  const holder = PropertyBinding.findNode(hierarchy.root, nodeName);
  const object = isObject3D(holder) && objectName ? objectWithin(holder, objectName, objectIndex) : holder;
  const node = isObject3D(object) ? hierarchy.indexOf(object) : undefined;
  if (!isObject3D(object) || node === undefined) return 'the model has no such node';

  const { path, parts } = PROPERTIES[property];
  let [names, part]: [string[], string | undefined] = [[...parts], propertyIndex];
  if (path === 'weights') {
    if (!isMesh(object) || !object.morphTargetInfluences?.length) return 'the node has no morph targets';
    names = object.morphTargetInfluences.map((_, i) => String(i));
    part &&= String(object.morphTargetDictionary?.[part] ?? part);
  } else if (hasFixedMatrix(object)) {
    return 'the node has matrixAutoUpdate or matrixWorldAutoUpdate off, so three.js does not move it either';
  }
  if (part !== undefined && !names.includes(part)) return `${property} has no such part`;
  const fault = faultInKeys(track, part === undefined ? names.length : 1, isGltfSpline(track));
  return fault ?? { track, object, node, path, property, part };
}
