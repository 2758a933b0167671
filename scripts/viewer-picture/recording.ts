// Writes the recording that the replay's picture shows, in the packets of release 1.21.5.
import { zipSync } from 'fflate';
import { CORNER, groundAt, HEIGHT, PALETTE, placeOf, SIDE, Valley } from './valley.js';

const PROTOCOL = 770;
const IDS = { spawn: 0x01, position: 0x1f, chunk: 0x27, login: 0x2b, profile: 0x3f, velocity: 0x5e };
const [LOGIN_SUCCESS, FINISH_CONFIGURATION] = [0x02, 0x03];
const [PLAYER, PIG] = [148, 94];
/** The Overworld's, from y = -64. */
const [LOWEST_SECTION, SECTIONS] = [-4, 24];
const [DURATION_MS, STEP_MS, TICK_MS] = [30_000, 100, 50];

/** When the players are at their `place`. */
export const MOMENT_MS = 12_000;

/** Places are to the right of the picture's middle and behind it. Each runs in a circle of `radius`, or the other way. */
const CAST = [
  { name: 'Alex', place: [0, 0], heading: 0.7, radius: -22 },
  { name: 'Steve', place: [-6, -6], heading: 1.2, radius: 12 },
  { name: 'Noor', place: [7, 4], heading: 1.5, radius: 18 },
  { name: 'Kai', place: [2.5, -12], heading: 0.6, radius: 20 },
  { place: [-10, -9], heading: 3, radius: 5 },
  { place: [-12, -1], heading: 5, radius: -5 },
];
/** Blocks a second. */
const SPEEDS = { player: 5.6, pig: 1 };

type Field = number | Uint8Array;
type Actor = (typeof CAST)[number];

const join = (...fields: Field[]): Buffer =>
  Buffer.concat(fields.map((field) => (typeof field === 'number' ? varInt(field) : field)));
const varInt = (value: number): Buffer =>
  value < 128 ? Buffer.of(value) : Buffer.of((value & 127) | 128, ...varInt(value >>> 7));
const text = (value: string) => join(Buffer.byteLength(value), Buffer.from(value));
const zeros = (count: number) => Buffer.alloc(count);
const shorts = (values: number[]) => Buffer.from(Int16Array.from(values).buffer).swap16();
const ints = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer).swap32();
const floats = (...values: number[]) => Buffer.from(Float32Array.from(values).buffer).swap32();
const doubles = (values: number[]) => Buffer.from(Float64Array.from(values).buffer).swap64();
const uuidOf = (id: number) => Buffer.alloc(16, id);

function record(timeMs: number, ...fields: Field[]): Buffer {
  const packet = join(...fields);
  return join(ints(timeMs, packet.length), packet);
}

/** A count of blocks, which kinevox does not read; the blocks, at 8 bits each or all air; and one biome. */
function section(valley: Valley, x: number, y: number, z: number): Buffer {
  if (y < 0 || y >= HEIGHT) return zeros(6);
  const indices = zeros(4096);
  for (let at = 0; at < 4096; at++) indices[at] = valley.at(x + (at & 15), y + (at >> 8), z + ((at >> 4) & 15));
  return join(zeros(2), 8, PALETTE.length, ...PALETTE, indices.swap64(), zeros(2));
}

function* chunks(): Generator<Buffer> {
  const valley = new Valley();
  for (let x = CORNER; x < CORNER + SIDE; x += 16) {
    for (let z = CORNER; z < CORNER + SIDE; z += 16) {
      const data = join(
        ...Array.from({ length: SECTIONS }, (_, at) => section(valley, x, 16 * (LOWEST_SECTION + at), z)),
      );
      // No heightmaps before the sections, and no block entities or light after them.
      yield record(0, IDS.chunk, ints(x / 16, z / 16), 0, data.length, data, zeros(7));
    }
  }
}

function positionOf({ name, place, heading, radius }: Actor, timeMs: number): number[] {
  const turned = heading + (SPEEDS[name ? 'player' : 'pig'] * (timeMs - MOMENT_MS)) / 1000 / radius;
  const [x, z] = placeOf(
    place[0] + radius * (Math.sin(turned) - Math.sin(heading)),
    place[1] - radius * (Math.cos(turned) - Math.cos(heading)),
  );
  return [x, groundAt(Math.floor(x), Math.floor(z)), z];
}

function* moves(actor: Actor, id: number, timeMs: number): Generator<Buffer> {
  const [position, next] = [timeMs, timeMs + TICK_MS].map((time) => positionOf(actor, time));
  const velocity = [next[0] - position[0], 0, next[2] - position[2]];
  const yaw = (Math.atan2(-velocity[0], velocity[2]) * 180) / Math.PI;
  if (timeMs === 0) {
    if (actor.name) yield record(0, IDS.profile, 1, 1, uuidOf(id), text(actor.name), 0);
    yield record(0, IDS.spawn, id, uuidOf(id), actor.name ? PLAYER : PIG, doubles(position), zeros(10));
  }
  yield record(timeMs, IDS.position, id, doubles(position), doubles(velocity), floats(yaw, 0), 1);
  yield record(timeMs, IDS.velocity, id, shorts(velocity.map((speed) => 8000 * speed)));
}

/** An `.mcpr` that the first of the cast has recorded. */
export function writeRecording(): Uint8Array {
  const world = text('minecraft:overworld');
  const records = [
    record(0, LOGIN_SUCCESS, uuidOf(1), text(CAST[0].name as string), 0),
    record(0, FINISH_CONFIGURATION),
    record(0, IDS.login, ints(1), 0, 1, world, zeros(7), world, zeros(16)),
    ...chunks(),
  ];
  for (let timeMs = 0; timeMs <= DURATION_MS; timeMs += STEP_MS) {
    records.push(...CAST.flatMap((actor, at) => [...moves(actor, at + 1, timeMs)]));
  }
  const metadata = Buffer.from(JSON.stringify({ protocol: PROTOCOL }));
  return zipSync({ 'recording.tmcpr': Buffer.concat(records), 'metaData.json': metadata }, { level: 1 });
}
