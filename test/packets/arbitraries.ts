import fc from 'fast-check';
import { seededRandom } from '../../bench/harness/random.js';
import { varInt, wildVectors } from '../lpvec3/reference.js';
import { IDS, interactPacket, spawnPacket, velocityPacket } from './reference.js';

export const protocols = fc.oneof(fc.constantFrom(...Object.keys(IDS).map(Number)), fc.constantFrom(774, 777));
export const thresholds = fc.constantFrom(-1, -1, 256, 256, 0, 9, 14, 50);

const integers = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(fc.constantFrom(7, 14, 21, 28), fc.nat()).map(([bits, n]) => n % 2 ** bits) },
  fc.constantFrom(127, 128, 16383, 16384, 2 ** 21 - 1, 2 ** 21, 2 ** 28 - 1, 2 ** 28, -1),
  fc.integer(),
);
const angles = fc.integer({ min: -128, max: 127 });
const coordinates = fc.double({ noNaN: true });
const plain = { noNullPrototype: true };

export const velocities = fc.record({ entityId: integers, vector: wildVectors }, plain);
export const spawns = fc.record(
  {
    entityId: integers,
    vector: wildVectors,
    uuid: fc.array(fc.nat(255), { minLength: 16, maxLength: 16 }),
    type: integers,
    position: fc.tuple(coordinates, coordinates, coordinates),
    pitch: angles,
    yaw: angles,
    headYaw: angles,
    data: integers,
  },
  plain,
);
export const interactions = fc.record(
  { entityId: integers, vector: wildVectors, action: fc.nat(2), hand: fc.nat(1), sneaking: fc.nat(1) },
  plain,
);

/** Bytes that deflate to stored, fixed or dynamic blocks, depending on the alphabet. */
export function noise(length, alphabet, seed) {
  const random = seededRandom(seed);
  return Array.from({ length }, () => Math.floor(random() ** 2 * alphabet));
}

function otherPackets(watched) {
  // 129 and its like share their first seven bits with an id that matters.
  const ids = fc.oneof(fc.nat(140), fc.constantFrom(...watched.map((id) => id + 128), 2 ** 14, -1));
  const lengths = fc.oneof({ weight: 8, arbitrary: fc.nat(20) }, fc.integer({ min: 120, max: 135 }), fc.nat(3000));
  return fc
    .tuple(ids, lengths, fc.constantFrom(2, 40, 256), fc.nat())
    .filter(([id]) => !watched.includes(id))
    .map(([id, ...body]) => ({ bytes: [...varInt(id), ...noise(...body)] }));
}

export const framings = fc.record({
  lengthBytes: fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 3),
  level: fc.constantFrom(0, 1, 6, 9),
  strategy: fc.nat(4),
});

/** Packets of the play state, each with a way to frame it. */
export function playPackets(protocol, direction) {
  const [velocity, interact, start, acknowledged] = IDS[protocol];
  const kinds =
    direction === 'serverbound'
      ? [interactions.map((fields) => interactPacket(protocol, fields)), otherPackets([interact, acknowledged])]
      : [
          { weight: 5, arbitrary: velocities.map((fields) => velocityPacket(protocol, fields)) },
          spawns.map((fields) => spawnPacket(protocol, fields)),
          { weight: 2, arbitrary: otherPackets([1, velocity, start]) },
        ];
  const framed = fc.tuple(fc.oneof(...kinds), framings).map(([packet, framing]) => ({ ...packet, framing }));
  return fc.array(framed, { maxLength: 40, size: 'max' });
}

export const cutSizes = fc.array(fc.oneof(fc.nat(3), fc.nat(40), fc.nat(3000)), { maxLength: 8 });

/** Cuts `bytes` into pieces of these sizes, over and over. No sizes leave it whole. */
export function cut(bytes, sizes) {
  if (!sizes.some((size) => size > 0)) return [bytes];
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + sizes[pieces.length % sizes.length]));
  }
  return pieces;
}
