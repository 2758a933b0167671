import { createCipheriv, createDecipheriv } from 'node:crypto';
import { constants, deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { Arena, createPacketStream, PacketReader, PacketRewriter, readPackets, readReplay } from 'kinevox/packets';
import { describe, expect, test } from 'vitest';
import { hex, varInt } from '../lpvec3/reference.js';
import { guarded } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { cut, cutSizes, framings, noise, thresholds } from './arbitraries.js';
import { event, packetsOf } from './movement.js';
import { frame, manyVelocities, PIG, recording, rowsOf, spawnPacket, stream, unframe, zipped } from './reference.js';

const protocol = 774;
const [CHAT, CHUNK, LONG_ID, VELOCITY, START_CONFIGURATION, FINISH_CONFIGURATION] = [0x77, 0x2c, 0x85, 0x63, 0x74, 3];
const nodeInflate = (zlib, size) => inflateSync(zlib, { maxOutputLength: size });
const packetOf = (id, length, seed = length) => ({ id, bytes: [...varInt(id), ...noise(length, 40, seed)] });

/** Packets with the state in which they are sent, and a choice among their ids. */
const traffic = fc
  .array(
    fc.tuple(fc.nat(9), fc.oneof(fc.nat(40), fc.nat(3000)), framings).map(([choice, length, framing]) => {
      const inConfiguration = [packetOf(7, length), packetOf(1, length), packetOf(FINISH_CONFIGURATION, 0)];
      const packets = [
        [packetOf(0, 0)],
        ...[CHAT, CHUNK, CHUNK, LONG_ID, 7].map((id) => [packetOf(id, length)]),
        manyVelocities(protocol, 1 + (length % 5)).map((packet) => ({ ...packet, id: VELOCITY })),
        [{ ...spawnPacket(protocol, PIG), id: 1 }],
        [{ ...packetsOf(protocol, event('login', { tail: noise(length, 9, 1) }))[0], id: 0x30 }],
        [packetOf(START_CONFIGURATION, 0), ...inConfiguration.map((packet) => ({ ...packet, state: 'configuration' }))],
      ][choice];
      return packets.map((packet) => ({ state: 'play', ...packet, framing }));
    }),
    { maxLength: 25, size: 'max' },
  )
  .map((groups) => groups.flat());
const selections = fc.record({
  play: fc.subarray([0, 1, 7, 0x30, CHAT, CHUNK, LONG_ID, VELOCITY, START_CONFIGURATION]),
  configuration: fc.subarray([1, 7, FINISH_CONFIGURATION]),
});
const isChosen = (select, { state, id }) => select[state].includes(id);

const selectedOf = ({ selected }) =>
  Array.from({ length: selected.count }, (_, row) => ({
    id: selected.id[row],
    state: selected.state[row],
    frameStart: selected.frameStart[row],
    ...(selected.timeMs && { timeMs: selected.timeMs[row] }),
    packet: hex(selected.packet(row)),
  }));

describe('a reader hands over the selected packets whole', () => {
  const arena = new Arena(1 << 20);

  test('with any threshold and cut, beside its rows, and inflates no others', () => {
    const check = (packets, select, compressionThreshold, sizes, track, hasInflate, inArena) => {
      const { bytes, rows, ends } = stream(packets, compressionThreshold);
      const inflated = [];
      const inflate = (zlib, size) => {
        // A function of the user's may use the library too.
        new PacketReader({ protocol, track }).push(stream(manyVelocities(protocol, 30)).bytes);
        inflated.push(size);
        return nodeInflate(zlib, size);
      };
      const reader = new PacketReader({
        protocol,
        compressionThreshold,
        select,
        track,
        inflate: hasInflate ? inflate : undefined,
      });
      arena.reset();
      const batches = cut(guarded(Uint8Array, bytes, inArena ? arena : undefined).array, sizes).map((piece) =>
        reader.push(piece),
      );
      reader.end();
      const chosen = packets
        .map((packet, i) => ({ ...packet, frameStart: ends[i] }))
        .filter((packet) => isChosen(select, packet));
      expect(batches.flatMap(selectedOf)).toEqual(
        chosen.map(({ id, state, frameStart, bytes }) => ({ id, state, frameStart, packet: hex(bytes) })),
      );
      expect(batches.filter(({ count }) => count > 0).flatMap(rowsOf)).toEqual(rows);
      const lengths = chosen.map(({ bytes }) => bytes.length);
      expect(inflated).toEqual(
        lengths.filter((length) => hasInflate && compressionThreshold >= 0 && length >= compressionThreshold),
      );
    };
    const flags = [fc.boolean(), fc.boolean(), fc.boolean()];
    fc.assert(fc.property(traffic, selections, thresholds, cutSizes, ...flags, check), { numRuns: 60 });
  });

  test.each([-1, 256])('longer than a piece of input, threshold %i, and packet by packet', (compressionThreshold) => {
    const packet = Buffer.from(packetOf(CHUNK, 400_000).bytes);
    const options = { protocol, compressionThreshold, select: { play: [CHUNK] } };
    for (const sizes of [[], [1400]]) {
      const reader = new PacketReader(options);
      const packets = cut(frame(packet, compressionThreshold), sizes).flatMap(
        (piece) => reader.push(piece).selected.packets,
      );
      expect(packets.map((each) => packet.equals(each))).toEqual([true]);
    }
    expect(packet.equals(new PacketReader(options).pushPacket(packet).selected.packet(0))).toBe(true);
  });

  test('from streams, whose batches may hold nothing else', async () => {
    const chunks = [CHAT, CHUNK, CHAT].map((id) => frame([id, 5], 0));
    const options = { protocol, compressionThreshold: 0, select: { play: [CHAT] }, inflate: nodeInflate };
    for (const batches of [
      readPackets(chunks, options),
      ReadableStream.from(chunks).pipeThrough(createPacketStream(options)),
    ]) {
      const packets = [];
      for await (const { selected } of batches) packets.push(selected.packets.map(hex));
      expect(packets).toEqual([['7705'], ['7705']]);
    }
  });

  test('from a replay, whose protocol can decide the ids, and whose length is that of its last whole record', async () => {
    const { bytes, ends } = recording([packetOf(CHAT, 2), packetOf(CHUNK, 3000), packetOf(CHUNK, 3000)]);
    const select = (number) => ({ play: number === protocol ? [CHAT] : [], configuration: [1] });
    const [selected, times] = [[], []];
    for await (const batch of readReplay(zipped(bytes, { protocol }), {
      select,
      onProgress: ({ timeMs }) => times.push(timeMs),
    })) {
      selected.push(...selectedOf(batch));
    }
    expect(selected).toEqual([
      { id: 1, state: 'configuration', frameStart: ends[1], timeMs: 50, packet: '0107' },
      { id: CHAT, state: 'play', frameStart: ends[3], timeMs: 150, packet: hex(packetOf(CHAT, 2).bytes) },
    ]);
    const cutOff = readReplay(bytes.subarray(0, -1), { protocol, onProgress: ({ timeMs }) => times.push(timeMs) });
    await expect(cutOff[Symbol.asyncIterator]().next()).rejects.toMatchObject({ code: 'truncated' });
    expect(times).toEqual([0, 250, 0, 200]);
  });

  test('in a batch that can be posted to a worker', () => {
    const { selected } = new PacketReader({ protocol, select: { play: [CHAT] } }).push(frame([CHAT, 5]));
    expect(structuredClone(selected).packets).toEqual([Uint8Array.of(CHAT, 5)]);
    expect(() => selected.packet(1)).toThrow('row must be an integer from 0 to 0');
  });
});

describe('a selected frame that is broken', () => {
  const options = { protocol, compressionThreshold: 256, select: { play: [CHUNK] } };
  const packet = Buffer.from(packetOf(CHUNK, 5000).bytes);
  const zlib = deflateSync(packet);
  const before = stream([...manyVelocities(protocol, 2), packetOf(CHUNK, 3)], 256).bytes;

  test.each([
    ['a wrong checksum', 'invalid-compression', packet.length, zlib.with(-1, zlib.at(-1) ^ 1)],
    ['a cut stream', 'invalid-compression', packet.length, zlib.subarray(0, 2000)],
    ['fewer bytes than declared', 'invalid-compression', packet.length + 1, zlib],
    ['a size over the limit', 'packet-too-long', 2 ** 23 + 1, zlib],
  ])('by %s gives %s, with what came before it', (_, code, size, content) => {
    const bytes = Buffer.concat([before, frame([...varInt(size), ...content]), before]);
    for (const inflate of [undefined, nodeInflate]) {
      const error = thrownBy(() => new PacketReader({ ...options, inflate }).push(bytes));
      const { batch } = error;
      expect([error.code, error.offset, batch.count, batch.selected.count]).toEqual([code, before.length, 2, 1]);
      const refusal = thrownBy(() => new PacketRewriter({ ...options, inflate, onPacket() {} }).push(bytes));
      expect([refusal.code, refusal.offset, hex(refusal.bytes)]).toEqual([code, before.length, hex(before)]);
    }
  });

  test('is not one that was only flushed', () => {
    const flushed = frame([...varInt(packet.length), ...deflateSync(packet, { finishFlush: constants.Z_SYNC_FLUSH })]);
    expect(packet.equals(new PacketReader(options).push(flushed).selected.packet(0))).toBe(true);
  });

  test('or a small push that would inflate to gigabytes is refused', () => {
    const bomb = Buffer.alloc(2 ** 23, CHUNK);
    const reader = new PacketReader({ ...options, inflate: () => bomb });
    const error = thrownBy(() =>
      reader.push(Buffer.concat(Array(200).fill(frame([...varInt(bomb.length), ...zlib.subarray(0, 200)])))),
    );
    expect([error.code, error.batch.selected.count]).toEqual(['too-many-bytes', 32]);
  });
});

describe('a rewriter', () => {
  /** By the number of the selected packet. */
  const PLANS = ['keep', 'drop', 3, 'insert', 700, 'keep', 'drop and insert'];

  test('replaces, drops and inserts packets, and forwards all others byte for byte', () => {
    const check = (packets, select, compressionThreshold, sizes, shift, edits, reuse) => {
      const plan = (count) => PLANS[(count + shift) % PLANS.length];
      const [offered, expected] = [[], []];
      for (const packet of packets) {
        const isEdited = edits && packet.row?.vector.some((value) => value !== 0);
        const { row } = packet;
        const still = () =>
          row.kind === 1
            ? spawnPacket(protocol, { ...PIG, vector: [0, 0, 0] }).bytes
            : [VELOCITY, ...varInt(row.entityId), 0];
        const bytes = isEdited ? still() : packet.bytes;
        const action = isChosen(select, packet) ? plan(offered.push([hex(bytes), packet.state]) - 1) : 'keep';
        if (typeof action === 'number') expected.push({ packet: hex(packetOf(CHAT, action).bytes) });
        else if (!action.includes('drop')) {
          expected.push(
            isEdited ? { packet: hex(bytes) } : { frame: hex(frame(bytes, compressionThreshold, packet.framing)) },
          );
        }
        if (String(action).includes('insert')) expected.push({ packet: hex(packetOf(CHAT, 300).bytes) });
      }
      const seen = [];
      function onPacket(packet, state) {
        const action = plan(seen.push([hex(packet), state]) - 1);
        packet.fill(0);
        if (typeof action === 'number') return Buffer.from(packetOf(CHAT, action).bytes);
        if (action.includes('insert')) expect(rewriter.insert(Buffer.from(packetOf(CHAT, 300).bytes)).length).toBe(0);
        return action.includes('drop') ? null : undefined;
      }
      const zlib = shift % 2 ? { inflate: nodeInflate, deflate: deflateSync } : {};
      const edit = edits ? ({ vector }) => void vector.fill(0) : undefined;
      const rewriter = new PacketRewriter({ protocol, compressionThreshold, select, onPacket, reuse, ...zlib }, edit);
      const output = cut(stream(packets, compressionThreshold).bytes, sizes).map((piece) =>
        Buffer.from(rewriter.push(piece)),
      );
      rewriter.end();
      expect(seen).toEqual(offered);
      expect(unframe(Buffer.concat(output), compressionThreshold)).toMatchObject(expected);
    };
    fc.assert(fc.property(traffic, selections, thresholds, cutSizes, fc.nat(6), fc.boolean(), fc.boolean(), check), {
      numRuns: 60,
    });
  });

  test.each([-1, 256])(
    'inserts only between frames, wherever the input stands, threshold %i',
    (compressionThreshold) => {
      const packets = [packetOf(CHUNK, 1300), ...manyVelocities(protocol, 2), packetOf(START_CONFIGURATION, 0)];
      const { bytes, ends } = stream(packets, compressionThreshold);
      const key = Buffer.alloc(16, 7);
      for (const at of [0, 1, 700, ...Array.from({ length: bytes.length - ends[1] + 1 }, (_, i) => ends[1] - 1 + i)]) {
        const cipher = createCipheriv('aes-128-cfb8', key, key);
        const rewriter = new PacketRewriter(
          { protocol, compressionThreshold, encrypt: (clear) => cipher.update(clear) },
          () => {},
        );
        const output = [rewriter.push(bytes.subarray(0, at)), rewriter.insert(Uint8Array.of(CHAT, 1))];
        const waits = !ends.includes(output[0].length);
        expect([output[1].length > 0, rewriter.queuedBytes > 0]).toEqual([!waits, waits]);
        output.push(rewriter.push(bytes.subarray(at)));
        const clear = createDecipheriv('aes-128-cfb8', key, key).update(Buffer.concat(output));
        const place = ends.findIndex((end) => end >= output[0].length);
        expect(unframe(clear, compressionThreshold).map(({ packet }) => packet)).toEqual(
          packets.map(({ bytes }) => hex(bytes)).toSpliced(place, 0, '7701'),
        );
        expect([place < packets.length, rewriter.queuedBytes]).toEqual([true, 0]);
      }
    },
  );

  test('sends what edit inserts before the play state ends', () => {
    const { bytes } = stream([manyVelocities(protocol, 1)[0], packetOf(START_CONFIGURATION, 0)]);
    const rewriter = new PacketRewriter({ protocol }, () => void rewriter.insert(Uint8Array.of(CHAT)));
    expect(unframe(rewriter.push(bytes), -1).map(({ packet }) => packet)).toEqual(['630000', '77', '74']);
  });

  test('without edit, reads no vector, and holds back only the selected frames', () => {
    const rewriter = new PacketRewriter({
      protocol,
      compressionThreshold: 256,
      select: { play: [CHAT] },
      onPacket() {},
    });
    const notAVelocity = frame([VELOCITY, ...noise(3000, 256, 1)], 256);
    expect(cut(notAVelocity, [500]).every((piece) => rewriter.push(piece).length === piece.length)).toBe(true);
    expect(rewriter.push(frame(packetOf(CHAT, 3000).bytes, 256).subarray(0, -1)).length).toBe(0);
  });

  test('refuses a packet that the game would, and goes on', () => {
    const rewriter = new PacketRewriter({ protocol });
    expect(() => rewriter.insert(new Uint8Array(0))).toThrow('must start with a packet id');
    expect(() => rewriter.insert(new Uint8Array(2 ** 21))).toThrow('at most 2097151 bytes');
    expect(() => rewriter.insert([1])).toThrow('packet must be a Uint8Array');
    rewriter.compressionThreshold = 256;
    expect(() => rewriter.insert(new Uint8Array(2 ** 23 + 1))).toThrow('at most 8388608 bytes');
    expect(unframe(rewriter.insert(new Uint8Array(2 ** 21)), 256)[0].packet.length).toBe(2 ** 22);
  });
});

const withOnPacket = (onPacket) => () =>
  new PacketRewriter({ protocol, select: { play: [CHAT] }, onPacket }).push(frame([CHAT]));
test.each([
  ['select.play[1] must be an integer from 0 to 255', () => new PacketReader({ protocol, select: { play: [1, 256] } })],
  ['select.play must be an array', () => readReplay(new Uint8Array(0), { select: { play: 1 } })],
  ['a key of select must be', () => new PacketReader({ protocol, select: { login: [1] } })],
  ['select must be an object', () => new PacketReader({ protocol, select: [1] })],
  ['inflate must be a function', () => new PacketReader({ protocol, inflate: true })],
  ['reuse must be', () => new PacketReader({ protocol, reuse: 1 })],
  ['onPacket must be a function', withOnPacket(undefined)],
  ['onPacket needs the option select', () => new PacketRewriter({ protocol, onPacket() {} })],
  ['the result of onPacket must be a Uint8Array, got Promise', withOnPacket(async () => {})],
])('%s', (message, action) => {
  expect(action).toThrow(message);
});
