import fc from 'fast-check';
import { wildVectors } from '../lpvec3/reference.js';
import { framings, noise } from './arbitraries.js';

const triple = (each) => fc.tuple(each, each, each);
const ids = fc.constantFrom(0, 5, 127, 128, 20_000, 2 ** 21, 2 ** 28 - 1, 2 ** 28, -1);
const uuids = fc.constantFrom(0, 1, 15, 17);
const coordinates = fc.oneof(
  fc.integer().map((n) => n / 77_777),
  // Ties of the rounding to 4096ths, and the one number for which adding a half goes wrong.
  fc.integer({ min: -9, max: 9 }).map((n) => (n + 0.5) / 4096),
  fc.constantFrom(0, -0, 0.49999999999999994 / 4096, 29_999_984.3),
);
const deltas = triple(fc.oneof(fc.constant(0), fc.integer({ min: -32768, max: 32767 })));
const floats = fc.integer({ min: -4000, max: 4000 }).map((n) => Math.fround(n / 9));
const tails = fc.oneof({ weight: 5, arbitrary: fc.nat(9) }, fc.nat(3000)).map((length) => noise(length, 256, length));
const steps = (each) => fc.array(each, { minLength: 1, maxLength: 7 });

const COMMON = 'spawn spawn velocity velocity move move moveRotate moveRotate rotate head head sync teleport other';
const NAMES = {
  clientbound: `${COMMON} ${COMMON} orb own ownTurn riders vehicle minecart remove explosion login respawn reconfigure damage info info info uninfo`,
  serverbound: 'position positionLook look ground steer attack accept',
  edited: 'velocity velocity velocity spawn teleport own explosion move other login',
};

/** Events as `packetsOf` takes them. Few ids, so that most packets meet an entity again. */
export function movementEvents(mix) {
  const fields = {
    name: fc.constantFrom(...NAMES[mix].split(' ')),
    id: ids,
    ids: fc.array(ids, { maxLength: 4 }),
    uuid: uuids,
    profiles: fc.array(fc.tuple(uuids, fc.string({ unit: 'binary', maxLength: 16 })), { maxLength: 4 }),
    position: triple(coordinates),
    vector: mix === 'edited' ? wildVectors : triple(fc.integer({ min: -40_000, max: 40_000 }).map((n) => n / 7001)),
    deltas: steps(deltas),
    points: steps(triple(coordinates)),
    angles: triple(fc.integer({ min: -128, max: 127 })),
    look: fc.tuple(floats, floats),
    flags: fc.nat(511),
    ground: fc.nat(1),
    isStepped: fc.boolean(),
    dimension: fc.constantFrom('minecraft:overworld', 'minecraft:the_end'),
    tail: tails,
    framing: framings,
  };
  return fc.array(fc.record(fields), { maxLength: 50, size: 'max' });
}
