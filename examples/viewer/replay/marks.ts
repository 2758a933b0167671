// Draws names, trails and velocity arrows over the picture. A player's show through walls, like the game's name tags.
import type { Replay, ReplayEntities } from 'kinevox/minecraft';
import type { Camera } from 'kinevox/voxel';
import { mat4n, vec4n } from 'wgpu-matrix';

export interface MarkChoices {
  names: boolean;
  trails: boolean;
  arrows: boolean;
}

const TRAIL_MS = 4000;
/** An arrow reaches as far as the velocity would carry in so many ticks. */
const ARROW_TICKS = 10;
/** In blocks a tick. The server gives what stands on the ground a velocity of 0.078, downwards. */
const LEAST_SPEED = 0.09;
const ARROW_HEAD = { pixels: 9, radians: 0.45 };
/** Only the nearest get marks, which would hide the picture otherwise. */
const MAX_MARKED = 200;
/** What is nearer than this, in blocks, or behind the camera is left out. */
const NEAR = 0.1;
const COLORS = { player: '#6fe0cf', other: '#ffffffb0', arrow: '#ffcf70', shade: '#0c1018b8', text: '#ffffff' };

/** Pixels, and the distance ahead. */
type Projection = (point: ArrayLike<number>, rise: number) => [x: number, y: number, depth: number];

function projectionOf({ position, target, up, fov }: Required<Camera>, width: number, height: number): Projection {
  const view = mat4n.lookAt(Array.from(position), Array.from(target), Array.from(up));
  const scale = height / 2 / Math.tan((fov * Math.PI) / 360);
  return (point, rise) => {
    const [x, y, z] = vec4n.transformMat4([point[0], point[1] + rise, point[2], 1], view);
    return [width / 2 - (scale * x) / z, height / 2 + (scale * y) / z, -z];
  };
}

/** With a dark edge, so that it shows on snow as on lava. */
function stroke(context: CanvasRenderingContext2D, color: string, width: number): void {
  for (const [strokeStyle, lineWidth] of [
    [COLORS.shade, width + 1.5],
    [color, width],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
}

function drawTrail(
  context: CanvasRenderingContext2D,
  project: Projection,
  points: Float64Array,
  isPlayer: boolean,
): void {
  context.beginPath();
  for (let at = 0, isDrawing = false; at < points.length; at += 3) {
    const [x, y, depth] = project(points.subarray(at), 0.1);
    if (depth > NEAR) context[isDrawing ? 'lineTo' : 'moveTo'](x, y);
    isDrawing = depth > NEAR;
  }
  stroke(context, isPlayer ? COLORS.player : COLORS.other, isPlayer ? 2.5 : 1.25);
}

function drawArrow(context: CanvasRenderingContext2D, [fromX, fromY]: number[], [x, y, depth]: number[]): void {
  if (!(depth > NEAR)) return;
  const back = Math.atan2(fromY - y, fromX - x);
  const barb = Math.min(ARROW_HEAD.pixels, Math.hypot(x - fromX, y - fromY) / 2);
  context.beginPath();
  for (const [length, turn] of [
    [Math.hypot(x - fromX, y - fromY), 0],
    [barb, ARROW_HEAD.radians],
    [barb, -ARROW_HEAD.radians],
  ]) {
    context.moveTo(x, y);
    context.lineTo(x + length * Math.cos(back + turn), y + length * Math.sin(back + turn));
  }
  stroke(context, COLORS.arrow, 2);
}

function drawName(context: CanvasRenderingContext2D, [x, y]: number[], name: string): void {
  const width = context.measureText(name).width + 12;
  context.beginPath();
  context.roundRect(x - width / 2, y - 24, width, 19, 5);
  Object.assign(context, { fillStyle: COLORS.shade }).fill();
  Object.assign(context, { fillStyle: COLORS.text }).fillText(name, x, y - 10);
}

export function drawMarks(
  canvas: HTMLCanvasElement,
  replay: Replay,
  entities: ReplayEntities,
  camera: Required<Camera>,
  shows: MarkChoices,
): void {
  const { clientWidth, clientHeight } = canvas;
  // This also clears it.
  Object.assign(canvas, { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, {
    font: '600 12px system-ui, sans-serif',
    textAlign: 'center',
    lineCap: 'round',
    lineJoin: 'round',
  });
  const project = projectionOf(camera, clientWidth, clientHeight);
  const names = new Map(replay.players().map(({ entityId, name }) => [entityId, name]));
  const ahead = Array.from(entities.entityId, (id, row) => {
    const feet = entities.shownPosition.subarray(3 * row, 3 * row + 3);
    const velocity = entities.velocity.subarray(3 * row, 3 * row + 3);
    return { id, feet, velocity, height: entities.size[2 * row + 1], depth: project(feet, 0)[2] };
  })
    .filter(({ depth, height }) => depth > NEAR && height > 0)
    .sort((a, b) => a.depth - b.depth);
  // The caves under any landscape are full of creatures.
  const rays = ahead.flatMap(({ feet, height }) => {
    const way = Array.from(feet, (at, axis) => at + (axis === 1 ? height : 0) - camera.position[axis]);
    return [...Array.from(camera.position), Math.hypot(...way), ...way, 0];
  });
  const blockers = replay.world.scene.raycast(Float64Array.from(rays), undefined, { layers: 1 }).grid;
  const marked = ahead
    .filter(({ id }, at) => blockers[at] < 0 || names.has(id))
    .filter(({ id }, rank) => rank < MAX_MARKED || names.has(id))
    .reverse();

  for (const { id, feet, velocity, height } of marked) {
    if (shows.trails) drawTrail(context, project, replay.trail(id, TRAIL_MS), names.has(id));
    if (!shows.arrows || !(Math.hypot(...velocity) > LEAST_SPEED)) continue;
    const tip = feet.map((at, axis) => at + ARROW_TICKS * velocity[axis]);
    drawArrow(context, project(feet, height / 2), project(tip, height / 2));
  }
  for (const { id, feet, height } of shows.names ? marked : []) {
    if (names.has(id)) drawName(context, project(feet, height), names.get(id) as string);
  }
}
