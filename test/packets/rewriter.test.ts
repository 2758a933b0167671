import fc from 'fast-check';
import { MoveCause, PacketReader, PacketRewriter, writeVelocityPackets } from 'kinevox/packets';
import { expect, test } from 'vitest';
import { hex } from '../lpvec3/reference.js';
import { thrownBy } from '../support/errors.js';
import { cut, cutSizes, noise, thresholds } from './arbitraries.js';
import { event, packetsOf } from './movement.js';
import { movementEvents } from './movement-arbitraries.js';
import { frame, IDS, manyVelocities, stream, tableRows, unframe, velocityPacket } from './reference.js';

const PROTOCOLS = Object.keys(IDS).map(Number);

function rewrite(options, bytes, sizes, edit) {
  const rewriter = new PacketRewriter(options, edit);
  const output = Buffer.concat(cut(bytes, sizes).map((piece) => rewriter.push(piece)));
  rewriter.end();
  return output;
}

/** The row that an event offers, if any. */
function rowOf(protocol, e, packet, selfId) {
  const { name, id, vector } = e;
  if (packet.row !== undefined) return { entityId: id, cause: MoveCause[name], vector: packet.row.vector };
  if (name === 'explosion' && (protocol === 767 || e.ground)) {
    return {
      entityId: selfId,
      cause: MoveCause.explosion,
      vector: protocol === 767 ? vector.map(Math.fround) : vector,
    };
  }
  if (protocol === 767 || (name !== 'teleport' && name !== 'own')) return undefined;
  return { entityId: name === 'own' ? selfId : id, cause: MoveCause.teleport, vector };
}

/** By the number of the row: what the callback does. Vectors take every length as LpVec3. */
const PLANS = ['keep', [0.3, -0.2, 0.1], [0, 0, 0], 'drop', [9, 0.5, -300], [1e9, 1, 2], 'keep'];

test.each(PROTOCOLS)('protocol %i: changed packets are built anew, and all others pass byte for byte', (protocol) => {
  const check = (events, compressionThreshold, sizes, shift) => {
    const plan = (row) => PLANS[(row + shift) % PLANS.length];
    const [packets, rows, expected] = [[], [], []];
    let selfId = -1;
    for (const e of events) {
      const [packet] = packetsOf(protocol, e);
      const row = rowOf(protocol, e, packet, selfId);
      const action = row === undefined ? 'keep' : plan(rows.push({ ...row, drop: 0 }) - 1);
      if (e.name === 'login') selfId = e.id;
      packets.push(packet);
      if (action === 'drop') continue;
      const isSame = action === 'keep' || action.every((value, axis) => value === row.vector[axis]);
      if (isSame) expected.push({ frame: hex(frame(packet.bytes, compressionThreshold, packet.framing)) });
      else expected.push({ packet: hex(packetsOf(protocol, { ...e, vector: action })[0].bytes) });
    }
    const seen = [];
    const output = rewrite(
      { protocol, compressionThreshold },
      stream(packets, compressionThreshold).bytes,
      sizes,
      (edits) => {
        for (const [i, row] of tableRows(edits).entries()) {
          const action = plan(seen.push(row) - 1);
          if (action === 'drop') edits.drop[i] = 1;
          else if (action !== 'keep') edits.vector.set(action, 3 * i);
        }
      },
    );
    expect(seen).toEqual(rows);
    expect(unframe(output, compressionThreshold)).toMatchObject(expected);
  };
  const property = fc.property(movementEvents('edited'), thresholds, cutSizes, fc.nat(6), check);
  fc.assert(property, { numRuns: 8, seed: fc.readConfigureGlobal().seed + protocol });
});

const double = ({ vector }) => vector.set(vector.map((value) => 2 * value));

test.each([770, 774])('a push with more rows than the kernel holds is rewritten in parts, protocol %i', (protocol) => {
  const { bytes, rows } = stream(manyVelocities(protocol, 9000), 256);
  const options = { protocol, compressionThreshold: 256 };
  const ids = Int32Array.from(rows, ({ entityId }) => entityId);
  const doubled = Float64Array.from(
    rows.flatMap(({ vector }) => vector),
    (value) => 2 * value,
  );
  expect(hex(rewrite(options, bytes, [], double))).toBe(hex(writeVelocityPackets(ids, doubled, options)));
});

test.each([-1, 256])(
  'a large frame that cannot change flows at once; one that can is held. Threshold %i',
  (compressionThreshold) => {
    const rewriter = new PacketRewriter({ protocol: 767, compressionThreshold }, double);
    const chunk = frame([0x27, ...noise(20_000, 256, 1)], compressionThreshold);
    for (const piece of cut(chunk, [300])) expect(hex(rewriter.push(piece))).toBe(hex(piece));

    const explosion = event('explosion', { blocks: 60_000 });
    const outputs = cut(frame(packetsOf(767, explosion)[0].bytes, compressionThreshold), [100]).map((piece) =>
      rewriter.push(piece),
    );
    expect(outputs.slice(0, -1).every(({ length }) => length === 0)).toBe(true);
    const [{ packet }] = unframe(outputs.at(-1), compressionThreshold);
    expect(packet === hex(packetsOf(767, { ...explosion, vector: [1, 0.5, -1.5] })[0].bytes)).toBe(true);
  },
);

test('a velocity that grows to the threshold is compressed, whatever the threshold', () => {
  const [entityId, vector] = [2 ** 28 - 1, [2 ** 34 - 1, 0, 0]];
  const grown = velocityPacket(774, { entityId, vector }).bytes;
  expect(grown.length).toBe(16);
  for (let compressionThreshold = 7; compressionThreshold <= 18; compressionThreshold++) {
    const bytes = frame(velocityPacket(774, { entityId, vector: [0, 0, 0] }).bytes, compressionThreshold);
    const output = rewrite({ protocol: 774, compressionThreshold }, bytes, [], (rows) => rows.vector.set(vector));
    expect(unframe(output, compressionThreshold)).toMatchObject([{ packet: hex(grown) }]);
  }
});

test('what cannot be sent becomes what the game would send', () => {
  const bytes = stream(packetsOf(774, event('explosion'))).bytes;
  const output = rewrite({ protocol: 774 }, bytes, [], ({ vector }) => vector.set([Number.NaN, Infinity, 1]));
  expect(hex(output)).toBe(hex(stream(packetsOf(774, event('explosion', { vector: [0, 2 ** 34 - 1, 1] }))).bytes));
});

test('a callback may use readers and other rewriters, but not its own', () => {
  const options = { protocol: 774 };
  const { bytes } = stream(manyVelocities(774, 50));
  const other = stream(manyVelocities(774, 90).reverse()).bytes;
  const busy = (rows) => {
    new PacketReader({ ...options, track: true }).push(other);
    rewrite(options, other, [], ({ drop }) => drop.fill(1));
    double(rows);
  };
  expect(rewrite(options, bytes, [], busy)).toEqual(rewrite(options, bytes, [], double));
  const rewriter = new PacketRewriter(options, () => rewriter.push(bytes));
  const error = thrownBy(() => rewriter.push(bytes));
  expect(error.message).toContain('its own callback');
  expect(thrownBy(() => rewriter.end())).toBe(error);
  expect(() => rewrite(options, bytes, [], async () => {})).toThrow('got a Promise');
  expect(() => new PacketRewriter(options, 1)).toThrow('edit must be a function');
});

test('the output shares no memory with the input or with a later output', () => {
  const rewriter = new PacketRewriter({ protocol: 774 }, double);
  const input = frame([0x2c, ...noise(50, 256, 1)]);
  const expected = hex(input);
  const outputs = cut(input, [20]).map((piece) => rewriter.push(piece));
  rewriter.push(stream(manyVelocities(774, 50)).bytes);
  input.fill(0);
  expect(hex(Buffer.concat(outputs))).toBe(expected);
});

test('outputs stay whole over many pushes, and a transferred one spoils none that follow', () => {
  const rewriter = new PacketRewriter({ protocol: 774 }, double);
  const input = Buffer.concat([1, 2, 3].map((seed) => frame([0x2c, ...noise(50_000, 256, seed)])));
  const outputs = cut(input, [1400, 1400, 40_000, 7]).map((piece) => rewriter.push(piece));
  expect(Buffer.concat(outputs).equals(input)).toBe(true);
  const small = frame([0x2c, 1, 2, 3]);
  const { buffer } = rewriter.push(small);
  structuredClone(buffer, { transfer: [buffer] });
  expect(hex(rewriter.push(small))).toBe(hex(small));
});

test('a fault comes with the output before it', () => {
  const { bytes } = stream(manyVelocities(774, 5));
  const error = thrownBy(() =>
    new PacketRewriter({ protocol: 774 }, double).push(Buffer.concat([bytes, frame([0x7b, 1])])),
  );
  expect(error).toMatchObject({ code: 'packet-too-short', offset: bytes.length });
  expect(hex(error.bytes)).toBe(hex(rewrite({ protocol: 774 }, bytes, [], double)));
});

test('a change that outgrows a frame is refused', () => {
  const packet = Buffer.concat([Buffer.from(packetsOf(774, event('explosion'))[0].bytes), Buffer.alloc(2 ** 21)]);
  const before = frame([0x2c], 256);
  const error = thrownBy(() =>
    rewrite({ protocol: 774, compressionThreshold: 256 }, Buffer.concat([before, frame(packet, 256)]), [], double),
  );
  expect([error.code, error.offset, hex(error.bytes)]).toEqual(['frame-too-long', before.length, hex(before)]);
});
