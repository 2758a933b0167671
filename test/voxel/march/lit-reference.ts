// The plainest renderer of glass, glow and lights, in f64: it lists every body on a ray by single steps, then sorts.
// It knows no light from the sky, so its pictures have a sky of one colour and of intensity 0.
import { pixelRay } from 'kinevox/voxel';

const RGB = [0, 1, 2];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const along = (point, direction, t) => point.map((value, axis) => value + direction[axis] * t);
const unit = (vector) => along([0, 0, 0], vector, 1 / Math.hypot(...vector));
const decoded = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const encoded = (value) => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);
const linear = (color) => [16, 8, 0].map((shift) => decoded(((color >> shift) & 255) / 255));
const tintOf = ({ albedo, opacity }) => albedo.map((value) => (1 - opacity) * (1 - Math.sqrt(opacity) * (1 - value)));

function solidsOf(scene) {
  const read = (grid) => {
    const colors = new Map();
    let radius = 0;
    grid.forEachVoxel((x, y, z, color) => {
      colors.set(x + 1000 * y + 1e6 * z, color);
      radius = Math.max(radius, Math.abs(x), Math.abs(y), Math.abs(z));
    });
    return { colors, radius, materials: grid.materials };
  };
  return [...scene.grids, ...scene.instances].map((placed) => ({ placed, ...read(placed.grid ?? placed) }));
}

function bodiesIn({ placed, colors, radius, materials }, origin, direction, reach) {
  const from = placed.worldToGrid(origin);
  const speed = along(placed.worldToGrid(along(origin, direction, 1)), from, -1);
  const cell = from.map(Math.floor);
  const crossing = (axis) => (speed[axis] ? (cell[axis] + (speed[axis] > 0) - from[axis]) / speed[axis] : Infinity);
  const bodies = [];
  let [t, axis, before] = [0, -1, undefined];
  while (t <= reach && !RGB.some((each) => cell[each] * Math.sign(speed[each]) > radius)) {
    const color = colors.get(cell[0] + 1000 * cell[1] + 1e6 * cell[2]);
    if (color !== undefined && color !== before) {
      const outside = RGB.map((each) => (each === axis ? -Math.sign(speed[axis]) / placed.pose.voxelSize : 0));
      const normal = along(placed.gridToWorld(outside), placed.gridToWorld([0, 0, 0]), -1);
      bodies.push({ t, normal, placed, albedo: linear(color), emission: 0, opacity: 1, ...materials.get(color) });
    }
    before = color;
    const times = RGB.map(crossing);
    t = Math.min(...times);
    axis = times.lastIndexOf(t);
    cell[axis] += Math.sign(speed[axis]);
  }
  return bodies;
}

export function drawLit(scene, { camera, width, height, sun, sky, fog, lights }) {
  const solids = solidsOf(scene);
  const bodiesOn = (...ray) => solids.flatMap((solid) => bodiesIn(solid, ...ray)).sort((a, b) => a.t - b.t);
  const shade = (bodies) => bodies.reduce((left, body) => tintOf(body).map((tint, at) => tint * left[at]), [1, 1, 1]);
  const toSun = unit(sun.direction);
  const sunlight = linear(sun.color).map((value) => 1.2 * sun.intensity * value);

  function lightOn(spot, normal) {
    const facing = Math.max(dot(normal, toSun), 0);
    let sum = shade(bodiesOn(spot, toSun, Infinity)).map((left, at) => left * sunlight[at] * facing);
    for (const { position, range, color, intensity, shadows } of lights) {
      const way = along(spot, position, -1);
      const distance = Math.hypot(...way);
      const share = Math.max(-dot(normal, way) / distance, 0) * Math.max(1 - (distance / range) ** 2, 0) ** 2;
      const bodies = shadows && share > 0 ? bodiesOn(position, unit(way), distance) : [];
      const left = shade(bodies.filter(({ t, emission }) => t > 0 || emission === 0));
      sum = sum.map((value, at) => value + linear(color)[at] * intensity * share * left[at]);
    }
    return sum;
  }

  function drawRay(origin, direction) {
    const sum = [0, 0, 0];
    let [through, clear] = [[1, 1, 1], 1];
    const bodies = bodiesOn(origin, direction, Infinity);
    for (const body of bodies) {
      const spot = along(along(origin, direction, body.t), body.normal, 0.004 * body.placed.pose.voxelSize);
      const light = lightOn(spot, body.normal);
      const clearHere = 1 / (1 + (body.t / fog.distance) ** 3);
      for (const at of RGB) {
        const own = body.albedo[at] * (light[at] * body.opacity + body.emission);
        sum[at] += through[at] * (own * clearHere + linear(fog.color)[at] * (clear - clearHere));
      }
      [through, clear] = [tintOf(body).map((tint, at) => tint * through[at]), clearHere];
      if (body.opacity === 1) break;
    }
    const glow = 0.35 * Math.max(dot(direction, toSun), 0) ** 32;
    const color = RGB.map((at) => sum[at] + through[at] * clear * (linear(sky.zenith)[at] + glow * sunlight[at]));
    return { color, depth: bodies[0]?.t ?? Infinity };
  }

  const picture = { pixels: new Uint8ClampedArray(4 * width * height), depth: new Float32Array(width * height) };
  for (let pixel = 0; pixel < width * height; pixel++) {
    const ray = [...pixelRay(camera, { width, height }, (pixel % width) + 0.5, Math.floor(pixel / width) + 0.5)];
    const { color, depth } = drawRay(ray.slice(0, 3), unit(ray.slice(4, 7)));
    picture.pixels.set([...color.map((value) => 255 * encoded(value)), 255], 4 * pixel);
    picture.depth[pixel] = depth;
  }
  return picture;
}
