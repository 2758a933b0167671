// The figure's skin: tubes through rings of vertices. A ring at a joint follows both bones, so limbs bend smoothly.
import { vec3 } from 'wgpu-matrix';
import { JOINT_NAMES, type JointName, type Point, SIDES } from './skeleton.js';

/** Position, normal, two joints and a material. */
export const VERTEX_FLOATS = 9;
/** As the colours in crowd.wgsl. */
const [SKIN, SHIRT, TROUSERS, SHOES, HAIR] = [0, 1, 2, 3, 4];

/** Skin in front, and hair behind. */
const FACE = -1;

/** The material covers the way to the next ring. With two joints, each has half the say. */
type Ring = [centre: Point, width: number, depth: number, material: number, joint: JointName, other?: JointName];

const TRUNK: Ring[] = [
  [[0, 0.84, 0], 0.1, 0.06, TROUSERS, 'hips'],
  [[0, 0.93, 0], 0.18, 0.12, TROUSERS, 'hips'],
  [[0, 1, 0], 0.17, 0.115, SHIRT, 'hips'],
  [[0, 1.12, 0], 0.15, 0.105, SHIRT, 'spine'],
  [[0, 1.3, 0.01], 0.19, 0.125, SHIRT, 'spine', 'chest'],
  [[0, 1.43, 0], 0.2, 0.095, SHIRT, 'chest'],
  [[0, 1.48, 0], 0.055, 0.055, SKIN, 'chest', 'neck'],
  [[0, 1.52, 0.01], 0.055, 0.06, SKIN, 'neck', 'head'],
  [[0, 1.57, 0.02], 0.11, 0.115, FACE, 'head'],
  [[0, 1.68, 0.01], 0.125, 0.13, HAIR, 'head'],
  [[0, 1.76, 0], 0.095, 0.11, HAIR, 'head'],
  [[0, 1.8, 0], 0, 0, HAIR, 'head'],
];

const LIMBS = SIDES.flatMap(([side, x]): Ring[][] => [
  [
    [[0.25 * x, 0.76, 0], 0, 0, SKIN, `${side}Wrist`],
    [[0.25 * x, 0.81, 0], 0.04, 0.055, SKIN, `${side}Wrist`],
    [[0.25 * x, 0.88, 0], 0.033, 0.035, SKIN, `${side}Wrist`, `${side}Elbow`],
    [[0.24 * x, 1.12, 0], 0.052, 0.054, SHIRT, `${side}Elbow`, `${side}Shoulder`],
    [[0.22 * x, 1.37, 0], 0.068, 0.072, SHIRT, `${side}Shoulder`],
    [[0.18 * x, 1.44, 0], 0, 0, SHIRT, `${side}Shoulder`, 'chest'],
  ],
  [
    [[0.09 * x, 0, 0.05], 0, 0, SHOES, `${side}Ankle`],
    [[0.09 * x, 0.01, 0.06], 0.065, 0.15, SHOES, `${side}Ankle`, `${side}Toe`],
    [[0.09 * x, 0.11, 0], 0.05, 0.06, TROUSERS, `${side}Ankle`, `${side}Knee`],
    [[0.09 * x, 0.48, 0], 0.07, 0.075, TROUSERS, `${side}Knee`, `${side}Hip`],
    [[0.09 * x, 0.82, 0], 0.092, 0.105, TROUSERS, `${side}Hip`],
    [[0.08 * x, 0.96, 0], 0.08, 0.09, TROUSERS, 'hips'],
  ],
]);

export interface Mesh {
  vertices: Float32Array<ArrayBuffer>;
  indices: Uint16Array<ArrayBuffer>;
}

function ringVertices(rings: Ring[], at: number, corners: number): number[] {
  const [, , , cover, joint, other = joint] = rings[at];
  const pointOn = ([[x, y, z], width, depth]: Ring, angle: number) => [
    x + width * Math.sin(angle),
    y,
    z + depth * Math.cos(angle),
  ];
  return Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / corners;
    const upwards = vec3.subtract(
      pointOn(rings[at + 1] ?? rings[at], angle),
      pointOn(rings[at - 1] ?? rings[at], angle),
    );
    const normal = vec3.normalize(vec3.cross([Math.cos(angle), 0, -Math.sin(angle)], upwards));
    const material = cover !== FACE ? cover : Math.cos(angle + Math.PI / corners) > -0.1 ? SKIN : HAIR;
    return [...pointOn(rings[at], angle), ...normal, JOINT_NAMES.indexOf(joint), JOINT_NAMES.indexOf(other), material];
  }).flat();
}

export function makeMesh(): Mesh {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (const rings of [TRUNK, ...LIMBS]) {
    const corners = rings === TRUNK ? 10 : 6;
    for (const at of rings.keys()) {
      const first = vertices.length / VERTEX_FLOATS;
      vertices.push(...ringVertices(rings, at, corners));
      for (let corner = 0; at + 1 < rings.length && corner < corners; corner++) {
        const [here, next] = [first + corner, first + ((corner + 1) % corners)];
        // Each triangle starts on the lower ring, since its first vertex gives it its material.
        indices.push(here, next, next + corners, here, next + corners, here + corners);
      }
    }
  }
  return { vertices: Float32Array.from(vertices), indices: Uint16Array.from(indices) };
}
