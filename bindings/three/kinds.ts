// three.js marks its classes with flags, which unlike `instanceof` also hold across two copies of the library.
import type { Mesh, Object3D, SkinnedMesh } from 'three';

export function hasFlag(value: unknown, flag: `is${string}`): boolean {
  return typeof value === 'object' && value !== null && Reflect.get(value, flag) === true;
}

export const isObject3D = (value: unknown): value is Object3D => hasFlag(value, 'isObject3D');
export const isMesh = (value: unknown): value is Mesh => hasFlag(value, 'isMesh');
export const isSkinnedMesh = (value: unknown): value is SkinnedMesh => hasFlag(value, 'isSkinnedMesh');
