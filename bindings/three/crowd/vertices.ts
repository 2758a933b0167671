// What the shaders do to a vertex, on the CPU.
import { type BufferGeometry, Matrix4, Vector3, Vector4 } from 'three';
import type { Part } from './parts.js';

/** One character, as it was last posed. */
export interface Posed {
  /** 16 numbers a joint. */
  matrices: Float32Array;
  weights: ArrayLike<number>;
}

/** Returns a function that puts the place of a vertex, in the crowd's space, into `target`. */
export function vertexPlacer(geometry: BufferGeometry, { world, skin }: Part, { matrices, weights }: Posed) {
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const morphs = geometry.morphAttributes.position ?? [];
  const toCrowd = new Matrix4().fromArray(matrices, 16 * world);
  const toLocal = skin && new Matrix4().fromArray(matrices, 16 * skin.bind).invert();
  const [bone, shift, moved, sum] = [new Matrix4(), new Vector3(), new Vector4(), new Vector4()];
  return (vertex: number, target: Vector3): Vector3 => {
    target.fromBufferAttribute(position, vertex);
    for (const [i, morph] of morphs.entries())
      target.addScaledVector(shift.fromBufferAttribute(morph, vertex), weights[i]);
    if (toLocal) {
      sum.setScalar(0);
      for (let slot = 0; slot < 4; slot++) {
        bone.fromArray(matrices, 16 * skinIndex.getComponent(vertex, slot));
        moved.set(target.x, target.y, target.z, 1).applyMatrix4(bone);
        sum.addScaledVector(moved, skinWeight.getComponent(vertex, slot));
      }
      target.copy(sum.applyMatrix4(toLocal));
    }
    return target.applyMatrix4(toCrowd);
  };
}
