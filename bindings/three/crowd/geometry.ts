// The geometry that a crowd draws for one mesh of the model. It shares no buffer with that mesh, so each can be disposed of alone.
import {
  BufferAttribute,
  type BufferGeometry,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
} from 'three';
import { FIRST_POSED_MATRIX, IDENTITY_MATRIX } from './matrix-texture.js';
import type { Part } from './parts.js';

/** For each character, where in the texture its bones start, and the mesh's `bind` and `world` matrices lie. */
export const MATRICES_ATTRIBUTE = 'kinevoxMatrices';
/** These share one buffer, since WebGPU allows a draw only eight. */
const INTERLEAVED = ['position', 'normal', 'tangent', 'color', 'uv', 'uv1', 'uv2', 'uv3', 'skinIndex', 'skinWeight'];

type Attribute = BufferAttribute | InterleavedBufferAttribute;

function skinAttributes({ source, skin }: Part, vertexCount: number): Record<string, Attribute> {
  const weights = new Float32Array(4 * vertexCount);
  const given = source.geometry.attributes.skinWeight;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    if (skin === undefined) weights[4 * vertex] = 1;
    else
      for (let slot = 0; slot < given.itemSize; slot++) weights[4 * vertex + slot] = given.getComponent(vertex, slot);
  }
  return {
    skinIndex: new BufferAttribute(skin?.joints ?? new Uint16Array(4 * vertexCount), 4),
    skinWeight: new BufferAttribute(weights, 4),
  };
}

function setInterleaved(geometry: BufferGeometry, attributes: [string, Attribute][], vertexCount: number): void {
  const stride = attributes.reduce((sum, [, { itemSize }]) => sum + itemSize, 0);
  const buffer = new InterleavedBuffer(new Float32Array(stride * vertexCount), stride);
  let offset = 0;
  for (const [name, attribute] of attributes) {
    const { itemSize } = attribute;
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      for (let i = 0; i < itemSize; i++) buffer.array[vertex * stride + offset + i] = attribute.getComponent(vertex, i);
    }
    geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, itemSize, offset));
    offset += itemSize;
  }
}

/** three.js turns a mirrored mesh's triangles back by its `matrixWorld`, which an instance does not have. */
function turnedOver(index: BufferAttribute | null, vertexCount: number): number[] {
  const count = index?.count ?? vertexCount;
  return Array.from({ length: count - (count % 3) }, (_, at) => {
    const corner = at + [0, 1, -1][at % 3];
    return index?.getX(corner) ?? corner;
  });
}

/** Morph targets as differences from the mesh. Renderers copy them into a texture, so they may be shared. */
function relativeMorphs({ attributes, morphAttributes, morphTargetsRelative }: BufferGeometry) {
  if (morphTargetsRelative) return { ...morphAttributes };
  const difference = (target: Attribute, base: Attribute | undefined) => {
    const { count, itemSize } = target;
    const numbers = Float32Array.from({ length: count * itemSize }, (_, at) => {
      const [vertex, i] = [Math.floor(at / itemSize), at % itemSize];
      return target.getComponent(vertex, i) - (base?.getComponent(vertex, i) ?? 0);
    });
    return new BufferAttribute(numbers, itemSize);
  };
  return Object.fromEntries(
    Object.entries(morphAttributes).map(([name, targets]) => [
      name,
      targets?.map((target) => difference(target, attributes[name])),
    ]),
  );
}

function matrixPlaces({ world, skin }: Part, jointCount: number, capacity: number): InstancedBufferAttribute {
  const places = new Float32Array(3 * capacity);
  for (let character = 0; character < capacity; character++) {
    const first = FIRST_POSED_MATRIX + character * jointCount;
    places[3 * character] = skin ? first : IDENTITY_MATRIX;
    places[3 * character + 1] = skin ? first + skin.bind : IDENTITY_MATRIX;
    places[3 * character + 2] = first + world;
  }
  return new InstancedBufferAttribute(places, 3);
}

export function crowdGeometry(part: Part, jointCount: number, capacity: number): InstancedBufferGeometry {
  const source = part.source.geometry;
  const vertexCount = source.attributes.position.count;
  const attributes = Object.entries({ ...source.attributes, ...skinAttributes(part, vertexCount) });
  const geometry = new InstancedBufferGeometry();
  setInterleaved(
    geometry,
    attributes.filter(([name]) => INTERLEAVED.includes(name)),
    vertexCount,
  );
  for (const [name, attribute] of attributes)
    if (!INTERLEAVED.includes(name)) geometry.setAttribute(name, attribute.clone());
  geometry.setAttribute(MATRICES_ATTRIBUTE, matrixPlaces(part, jointCount, capacity));
  geometry.setIndex(part.isMirrored ? turnedOver(source.index, vertexCount) : (source.index?.clone() ?? null));
  for (const { start, count, materialIndex } of source.groups) geometry.addGroup(start, count, materialIndex);
  geometry.setDrawRange(source.drawRange.start, source.drawRange.count);
  geometry.morphAttributes = relativeMorphs(source);
  geometry.morphTargetsRelative = true;
  geometry.name = source.name;
  return geometry;
}
