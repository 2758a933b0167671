import { Arena, decodeLpVec3s, encodeLpVec3s, LpVec3 } from 'kinevox/lpvec3';
import { readReplay } from 'kinevox/packets';
import { decodeAll, encodeAll } from '../baselines/lpvec3.js';
import { asBuffer, PEER_NAME, peerLpVec3, type Vector, vectorAt } from '../baselines/minecraft-protocol.js';
import { batchesFor, type Case, type Contender, type Environment, type Workload } from '../harness/case.js';
import { seededRandom } from '../harness/random.js';
import { writing } from '../harness/writing.js';
import { velocities } from '../inputs/minecraft.js';
import { concatenate, copyInto, split } from '../inputs/slices.js';

type Floats = Float64Array | Float32Array;
type FloatsType = Float64ArrayConstructor | Float32ArrayConstructor;

const SIZE = 65536;
const MIX = '15% zero, 80% within 1 block per tick, 5% up to 40';
/** The baseline reads and writes whole words. */
const SLACK = 8;

async function prepareEncode(size: number, environment: Environment): Promise<Workload> {
  const batches = batchesFor(size);
  const arena = new Arena((24 * size + 16) * batches + 7 * size + 64);
  const all = velocities(size * batches);
  const inputs = split(all, batches);
  const inArena = split(copyInto(arena.f64(all.length), all), batches);
  const out = new Uint8Array(7 * size + SLACK);
  const view = new DataView(out.buffer);
  const arenaOptions = { out: arena.u8(out.length) };
  const options = { out };
  const copy = new Float64Array(3 * size);
  const vector = new LpVec3();
  const contenders: Contender[] = [
    writing('optIn', arenaOptions.out, (batch) => encodeLpVec3s(inArena[batch], arenaOptions).length),
    writing('kinevox', out, (batch) => encodeLpVec3s(inputs[batch], options).length),
    writing('single', out, (batch) => {
      const xyz = inputs[batch];
      let length = 0;
      for (let at = 0; at < xyz.length; at += 3) {
        vector.x = xyz[at];
        vector.y = xyz[at + 1];
        vector.z = xyz[at + 2];
        length += vector.encodeInto(out, length);
      }
      return length;
    }),
    writing('js', out, (batch) => encodeAll(inputs[batch], view)),
    { role: 'copy', run: (batch) => copy.set(inputs[batch]) },
  ];
  const write = (await peerLpVec3(environment))?.[1];
  if (write !== undefined) {
    const buffer = asBuffer(out);
    const objects = Array.from({ length: size * batches }, (_, i) => vectorAt(all, 3 * i));
    const run = (batch: number) => {
      let length = 0;
      for (let i = batch * size; i < (batch + 1) * size; i++) length = write(objects[i], buffer, length);
      return length;
    };
    contenders.push({ ...writing('peer', out, run), name: PEER_NAME });
  }
  return { items: size, batches, contenders };
}

type Read = (bytes: Buffer, offset: number) => { value: Vector; size: number };

/** Returns the number of floats. */
function readEach(read: Read, bytes: Uint8Array, out: Floats): number {
  let at = 0;
  for (let offset = 0; offset < bytes.length; at += 3) {
    const { value, size } = read(bytes as Buffer, offset);
    out[at] = value.x;
    out[at + 1] = value.y;
    out[at + 2] = value.z;
    offset += size;
  }
  return at;
}

function decodeEach(bytes: Uint8Array, out: Floats): number {
  const vector = new LpVec3();
  let at = 0;
  for (let offset = 0; offset < bytes.length; at += 3) {
    offset += vector.decodeFrom(bytes, offset);
    out[at] = vector.x;
    out[at + 1] = vector.y;
    out[at + 2] = vector.z;
  }
  return at;
}

function encodedBatches(size: number): Uint8Array[] {
  const batches = batchesFor(size);
  return split(velocities(size * batches), batches).map((xyz) => encodeLpVec3s(xyz));
}

async function prepareDecode(
  size: number,
  environment: Environment,
  Type: FloatsType,
  parts: Uint8Array[],
): Promise<Workload> {
  const all = concatenate(Uint8Array, [...parts, new Uint8Array(SLACK)]);
  const view = new DataView(all.buffer);
  const starts = [0];
  for (const [batch, part] of parts.entries()) starts.push(starts[batch] + part.length);
  const inputs = parts.map((_, batch) => all.subarray(starts[batch], starts[batch + 1]));
  const arena = new Arena(all.length + 16 * parts.length + 24 * size + 64);
  const inArena = parts.map((part) => copyInto(arena.u8(part.length), part));
  const out: Floats = new Type(3 * size);
  const arenaOptions = { out: Type === Float64Array ? arena.f64(3 * size) : arena.f32(3 * size) };
  const options = { out };
  const contenders: Contender[] = [
    writing('optIn', arenaOptions.out, (batch) => 3 * decodeLpVec3s(inArena[batch], arenaOptions).count),
    writing('kinevox', out, (batch) => 3 * decodeLpVec3s(inputs[batch], options).count),
    writing('single', out, (batch) => decodeEach(inputs[batch], out)),
    writing('js', out, (batch) => 3 * decodeAll(view, starts[batch], starts[batch + 1], out)),
    { role: 'copy', run: () => out.set(arenaOptions.out) },
  ];
  const read = (await peerLpVec3(environment))?.[0];
  if (read !== undefined) {
    const buffers = inputs.map(asBuffer);
    contenders.push({ ...writing('peer', out, (batch) => readEach(read, buffers[batch], out)), name: PEER_NAME });
  }
  return { items: size, batches: parts.length, contenders };
}

/** The same work, with the loop over the one-value path as the contender that the ratios are about. */
function oneAtATime(workload: Workload): Workload {
  const kept = workload.contenders.filter(({ role }) => role === 'single' || role === 'peer');
  return { ...workload, contenders: kept.map((one) => (one.role === 'single' ? { ...one, role: 'kinevox' } : one)) };
}

async function prepareRealValues(size: number, environment: Environment): Promise<Workload | undefined> {
  const zip = (await environment.corpus('replays')).get('proxy.mcpr');
  if (zip === undefined) return undefined;
  const usable: Uint8Array[] = [];
  for await (const { count, vector } of readReplay(zip)) {
    for (let i = 0; i < count; i++) usable.push(encodeLpVec3s(vector.subarray(3 * i, 3 * i + 3)));
  }
  const random = seededRandom(3);
  const draw = () =>
    concatenate(
      Uint8Array,
      Array.from({ length: size }, () => usable[Math.floor(random() * usable.length)]),
    );
  return prepareDecode(size, environment, Float64Array, Array.from({ length: batchesFor(size) }, draw));
}

const works: Omit<Case, 'unit' | 'size'>[] = [
  {
    name: 'lpvec3/encode-f64',
    description: `Encodes velocities from f64 (${MIX}).`,
    sweep: true,
    targets: { js: 4 },
    prepare: prepareEncode,
  },
  {
    name: 'lpvec3/decode-f64',
    description: `Decodes velocities to f64 (${MIX}).`,
    sweep: true,
    targets: { js: 2 },
    optInTargets: { js: 3 },
    prepare: (size, environment) => prepareDecode(size, environment, Float64Array, encodedBatches(size)),
  },
  {
    name: 'lpvec3/decode-f32',
    description: 'Decodes the same velocities to f32.',
    targets: { js: 2.5 },
    prepare: (size, environment) => prepareDecode(size, environment, Float32Array, encodedBatches(size)),
  },
  {
    name: 'lpvec3/decode-real',
    description:
      'Decodes the velocities of a real recording to f64. It predates LpVec3, so they are encoded first, and drawn at random.',
    prepare: prepareRealValues,
  },
  {
    name: 'lpvec3/encode-one',
    description: 'Encodes the velocities one at a time into one buffer, with LpVec3.encodeInto.',
    targets: { peer: 2 },
    prepare: async (size, environment) => oneAtATime(await prepareEncode(size, environment)),
  },
  {
    name: 'lpvec3/decode-one',
    description: 'Decodes the velocities one at a time with LpVec3.decodeFrom.',
    targets: { peer: 2 },
    prepare: async (size, environment) =>
      oneAtATime(await prepareDecode(size, environment, Float64Array, encodedBatches(size))),
  },
];

export const cases: Case[] = works.map((work) => ({ ...work, unit: 'vector', size: SIZE }));
