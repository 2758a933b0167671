// A small scene to draw, and ways to compare pictures.
import { pixelRay, VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';

export const SIZE = { width: 61, height: 43 };
const CAMERA = { position: [31.3, -27.9, 26.7], target: [1, 2, 2], fov: 50 };

/** A floor with a tower and a ball, and a turned grid of small voxels above them, all `shift` voxels from the origin. */
export function courtyard(shift = [0, 0, 0], stores = ['dense', 'dense']) {
  const moved = (point) => point.map((value, axis) => value + shift[axis]);
  const scene = new VoxelScene();
  const ground = scene.addGrid({ vsid: 16, poolDims: [4, 4, 2], storage: stores[0] });
  ground.fillBox(moved([-20, -20, -2]), moved([19, 19, -1]), 0x70a050);
  ground.fillBox(moved([-8, 2, 0]), moved([-3, 9, 11]), 0xd09060);
  ground.fillSphere(moved([9, 8, 3]), 5, 0x000000);
  const floater = scene.addGrid({ vsid: 8, poolDims: [4, 4, 2], storage: stores[1] });
  floater.fillBox([-8, -8, -1], [7, 7, 1], 0x4060e0);
  floater.setPose({ position: moved([3, -9, 9]), rotation: [0.2, 0.1, 0.4, 0.9], voxelSize: 0.45 });
  return { scene, camera: { ...CAMERA, position: moved(CAMERA.position), target: moved(CAMERA.target) } };
}

export const pixelAt = ({ pixels, width }, x, y) => [...pixels.subarray(4 * (x + y * width), 4 * (x + y * width + 1))];

export function pixelRays(camera, size) {
  const rayOf = (pixel) => pixelRay(camera, size, (pixel % size.width) + 0.5, Math.floor(pixel / size.width) + 0.5);
  return Float64Array.from(Array.from({ length: size.width * size.height }, (_, pixel) => [...rayOf(pixel)]).flat());
}

/** The share of pixels that differ by more than 1 in a channel. */
export function shareDiffering(pixels, others) {
  expect(pixels.length).toBe(others.length);
  let count = 0;
  for (let at = 0; at < pixels.length; at += 4) {
    if ([0, 1, 2, 3].some((channel) => Math.abs(pixels[at + channel] - others[at + channel]) > 1)) count++;
  }
  return (4 * count) / pixels.length;
}

/** A ray that grazes an edge may take either side in f32, so a few pixels may differ. */
export function expectSamePicture(picture, other, allowedShare = 0.002) {
  expect(shareDiffering(picture.pixels, other.pixels)).toBeLessThanOrEqual(allowedShare);
  const isOff = (depth, at) => depth !== other.depth[at] && !(Math.abs(depth / other.depth[at] - 1) < 1e-4);
  expect(picture.depth.filter(isOff).length / picture.depth.length).toBeLessThanOrEqual(allowedShare);
}
