// Puts one pose under another, as Unity does with a child and its parent.
import { expectFinite, expectObject, mustBe } from '../../core/arguments.js';
import { cleanRadians, dot, eulerToQuaternion, multiplyQuaternions, quaternionToEuler, rotated } from '../rotation.js';
import type { Vec3, Vec4 } from '../types.js';

/** A pose. The rotation is in Euler degrees. */
export interface FullTransform {
  position: Vec3;
  rotation: Vec3;
  scale: Vec3;
}

/** An absent part is at the origin, unturned, or at scale 1. */
export type Transform = Partial<FullTransform>;

type Vector = Readonly<Vec3>;
type ReadonlyTransform = { readonly [Part in keyof Transform]: Vector };

const ZERO: Vector = [0, 0, 0];
const ONE: Vector = [1, 1, 1];

function checked(name: string, vector: Vector): Vector {
  if (!Array.isArray(vector) || vector.length < 3) throw new TypeError(mustBe(name, 'an array of 3 numbers', vector));
  for (let axis = 0; axis < 3; axis++) expectFinite(`each value of ${name}`, vector[axis]);
  return vector;
}

const perAxis = (value: (axis: number) => number): Vec3 => [value(0), value(1), value(2)];
const quaternionOf = (name: string, euler: Vector) => eulerToQuaternion(checked(name, euler), cleanRadians);

/**
 * The Euler degrees of `target` followed by `rotation`, from -180 to 180.
 * @example
 * combineRotations([90, 0, 0], [0, 0, 90]); // [0, 90, 90]
 */
export function combineRotations(target: Readonly<Vec3>, rotation: Readonly<Vec3>): Vec3 {
  return quaternionToEuler(multiplyQuaternions(quaternionOf('rotation', rotation), quaternionOf('target', target)));
}

function partsOf(name: string, transform: ReadonlyTransform) {
  expectObject(name, transform);
  return {
    position: checked(`${name}.position`, transform.position ?? ZERO),
    rotation: quaternionOf(`${name}.rotation`, transform.rotation ?? ZERO),
    scale: checked(`${name}.scale`, transform.scale ?? ONE),
  };
}

/**
 * Where `child` ends up under `parent`, which turns and scales it about `anchor`. A mirror image has a negative x
 * scale. An uneven scale over a turned child shears it, which no pose can hold: rotation and scale then come close.
 * @example
 * combineTransforms({ position: [0, 0, 1] }, { position: [0, 5, 0], scale: [2, 2, 2] }).position; // [0, 5, 2]
 */
export function combineTransforms(
  child: ReadonlyTransform,
  parent: ReadonlyTransform,
  anchor: Readonly<Vec3> = ZERO,
): FullTransform {
  const [inner, outer] = [partsOf('child', child), partsOf('parent', parent)];
  checked('anchor', anchor);
  const underParent = (vector: Vector) =>
    rotated(
      outer.rotation,
      perAxis((axis) => vector[axis] * outer.scale[axis]),
    );
  const moved = underParent(perAxis((axis) => inner.position[axis] - anchor[axis]));
  const position = perAxis((axis) => moved[axis] + outer.position[axis] + anchor[axis]);

  const axes = inner.scale.slice(0, 3).map((size, index) => {
    const own = perAxis((axis) => (axis === index ? size : 0));
    return underParent(rotated(inner.rotation, own));
  });
  const scale = perAxis((axis) => Math.hypot(...axes[axis]));
  const signs = perAxis((axis) => Math.sign(inner.scale[axis]) * Math.sign(outer.scale[axis]));
  const handedness = signs[0] * signs[1] * signs[2];
  if (handedness < 0) scale[0] = -scale[0];
  // The axes of something flattened no longer show how it is turned.
  const rotation =
    handedness === 0
      ? multiplyQuaternions(outer.rotation, inner.rotation)
      : rotationOfAxes(axes.map((each, index) => perAxis((axis) => each[axis] / scale[index])));
  return { position, rotation: quaternionToEuler(rotation), scale };
}

/** The rotation that takes x, y and z to these unit vectors. */
function rotationOfAxes([x, y, z]: readonly Vector[]): Vec4 {
  // Row i is the quaternion times four times its component i. The row with the largest such factor is the most exact.
  const rows: Vec4[] = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const factors = rows.map((row, i) => row[i]);
  const best = rows[factors.indexOf(Math.max(...factors))] ?? rows[3];
  return best.map((value) => value / Math.sqrt(dot(best, best))) as Vec4;
}
