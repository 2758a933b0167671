// A crowd of instances, each on a circle of its own that crosses those of its neighbours.
import { seededRandom } from '../harness/random.js';

/** In this many frames, each is back where it began. */
const LAP_FRAMES = 48;
const SPACING = 16;
const LARGEST_RADIUS = 24;

export interface CrowdFrame {
  /** Four numbers for each instance, as `setPoses` takes them. */
  positions: Float32Array;
  rotations: Float32Array;
  /** Aimed at one of them, from a distance at which others may be in the way. */
  ray: Float64Array;
}

export function crowdFrames(count: number): CrowdFrame[] {
  const random = seededRandom(5);
  const side = SPACING * Math.sqrt(count);
  const circles = Array.from({ length: count }, () => ({
    center: [side * random(), side * random(), 4 * random()],
    radius: LARGEST_RADIUS * (0.25 + 0.75 * random()),
    start: 2 * Math.PI * random(),
    way: random() < 0.5 ? 1 : -1,
  }));
  return Array.from({ length: LAP_FRAMES }, (_, frame) => {
    const [positions, rotations] = [new Float32Array(4 * count), new Float32Array(4 * count)];
    for (const [index, { center, radius, start, way }] of circles.entries()) {
      const angle = start + (way * 2 * Math.PI * frame) / LAP_FRAMES;
      positions[4 * index] = center[0] + radius * Math.cos(angle);
      positions[4 * index + 1] = center[1] + radius * Math.sin(angle);
      positions[4 * index + 2] = center[2];
      rotations[4 * index + 2] = Math.sin(angle / 2);
      rotations[4 * index + 3] = Math.cos(angle / 2);
    }
    const [x, y, z] = positions.subarray(4 * Math.floor(count * random()));
    return { positions, rotations, ray: Float64Array.of(x - 96, y, z + 28, 1000, 0.96, 0, -0.28, 0) };
  });
}
