// Streams as they really come: encrypted, unframed, or not what the options say.
import { createCipheriv, createDecipheriv } from 'node:crypto';
import { PacketReader, PacketRewriter, readReplay } from 'kinevox/packets';
import { describe, expect, test } from 'vitest';
import { hex, varInt } from '../lpvec3/reference.js';
import { thrownBy } from '../support/errors.js';
import { cut, noise } from './arbitraries.js';
import { event, packetsOf } from './movement.js';
import {
  collectRows,
  frame,
  join,
  manyVelocities,
  PIG,
  recording,
  rowsOf,
  spawnPacket,
  stream,
  zipped,
} from './reference.js';

function cipher(create, seed) {
  const key = Buffer.from(noise(16, 256, seed));
  const state = create('aes-128-cfb8', key, key);
  return (bytes) => state.update(bytes);
}

const velocities = manyVelocities(774, 4);

/** A clientbound login whose encryption request has `keyBytes` of key. */
function login(keyBytes = 162) {
  const request = frame([1, 0, ...varInt(keyBytes), ...noise(keyBytes, 256, 1), 0, 0]);
  const later = [{ bytes: [2, ...noise(20, 256, 2)] }, { bytes: [3] }, ...velocities];
  const built = join([
    { bytes: request },
    { bytes: frame([3, 0x80, 2]) },
    ...later.map(({ bytes, row }) => ({ bytes: frame(bytes, 256), row })),
  ]);
  const encrypted = (seed) =>
    Buffer.concat([request, cipher(createCipheriv, seed)(built.bytes.subarray(request.length))]);
  return { ...built, encrypted };
}

function readAll(options, pieces) {
  const reader = new PacketReader(options);
  const rows = pieces.flatMap((piece) => rowsOf(reader.push(piece)));
  reader.end();
  return rows;
}

describe('ciphers take over at the exact byte', () => {
  const options = { protocol: 774, state: 'login' };

  test.each([162, 1500])('wherever the stream is cut, with a key of %i bytes', (keyBytes) => {
    const { rows, encrypted, ends } = login(keyBytes);
    const cuts = [[], [1], [7], ...[-2, -1, 0, 1, 2].map((off) => [ends[1] + off, 1e6])];
    for (const pieces of cuts.map((sizes) => cut(encrypted(1), sizes))) {
      expect(readAll({ ...options, decrypt: cipher(createDecipheriv, 1) }, pieces)).toEqual(rows);
      const ciphers = { decrypt: cipher(createDecipheriv, 1), encrypt: cipher(createCipheriv, 2) };
      const rewriter = new PacketRewriter({ ...options, ...ciphers }, () => {});
      expect(hex(Buffer.concat(pieces.map((piece) => rewriter.push(piece))))).toBe(hex(encrypted(2)));
    }
  });

  test('serverbound, where the handshake gives the protocol', () => {
    const clear = [
      [0, ...varInt(775), 1, 97, 99, 221, 2],
      [0, 1, 97, ...noise(16, 256, 1)],
      [1, ...noise(260, 256, 1)],
    ];
    const rest = stream([{ bytes: [3] }, { bytes: [3] }, ...packetsOf(775, event('position'))], 256).bytes;
    const decrypt = cipher(createDecipheriv, 1);
    const reader = new PacketReader({
      protocol: 'auto',
      direction: 'serverbound',
      compressionThreshold: 256,
      track: true,
      decrypt,
    });
    expect(reader.protocol).toBeUndefined();
    const { moves } = reader.push(
      Buffer.concat([...clear.map((packet) => frame(packet)), cipher(createCipheriv, 1)(rest)]),
    );
    expect([reader.protocol, ...moves.position]).toEqual([775, 1.5, 64, -2.5]);
  });

  test('from the first byte of a stream that starts after the login, and never without a request', () => {
    const { bytes, rows } = stream(velocities);
    expect(
      readAll({ protocol: 774, decrypt: cipher(createDecipheriv, 1) }, cut(cipher(createCipheriv, 1)(bytes), [5])),
    ).toEqual(rows);
    const offline = stream([{ bytes: [2] }, { bytes: [3] }, ...velocities]);
    expect(readAll({ ...options, decrypt: () => expect.unreachable() }, [offline.bytes])).toEqual(offline.rows);
  });

  test('a stream that its user decrypted needs none, even if it ends in the login', () => {
    const { bytes, rows, ends } = login();
    expect(readAll(options, [bytes])).toEqual(rows);
    expect(readAll(options, [bytes.subarray(0, ends[2])])).toEqual([]);
  });

  test('without one, or with a wrong key, every failure names encryption', () => {
    const { encrypted } = login();
    const codes = new Set();
    for (let seed = 1; seed <= 400; seed++) {
      const error = thrownBy(() => readAll(options, [encrypted(seed)]));
      expect(error.message).toContain('encryption on, which is the likely cause');
      codes.add(error.code);
    }
    expect(codes).toContain('encrypted');
    expect(() => readAll({ ...options, decrypt: cipher(createDecipheriv, 2) }, [encrypted(1)])).toThrow(
      'the right key',
    );
  });

  test('a cipher must return what it is given', () => {
    const pushWith = (decrypt) => () => new PacketReader({ protocol: 774, decrypt }).push(Uint8Array.of(1, 2));
    expect(pushWith((bytes) => bytes.subarray(1))).toThrow('decrypt must return the 2 bytes');
    expect(pushWith(() => 'text')).toThrow('the result of decrypt must be a Uint8Array');
    expect(pushWith('aes')).toThrow('decrypt must be a function');
  });
});

test('a handshake for an unknown protocol is refused, unless it only asks for the status', () => {
  const greet = (intent) =>
    new PacketReader({ protocol: 'auto', direction: 'serverbound' }).push(frame([0, 47, 1, 97, 99, 221, intent]));
  expect(thrownBy(() => greet(2))).toMatchObject({ code: 'unknown-protocol', offset: 0 });
  expect(greet(1).count).toBe(0);
  expect(() => new PacketReader({ protocol: 'auto' })).toThrow('needs a serverbound stream');
});

test('pushPacket follows the states, skips long packets, and keeps out of a frame', () => {
  const packets = [
    { bytes: [1, 9] },
    { bytes: [3, 64] },
    { bytes: [2] },
    { bytes: [3] },
    { bytes: Buffer.alloc(200_000, 0x2c) },
    ...velocities,
  ];
  const reader = new PacketReader({ protocol: 774, state: 'login' });
  expect(packets.flatMap(({ bytes }) => rowsOf(reader.pushPacket(Buffer.from(bytes))))).toEqual(join(packets).rows);
  reader.push(Uint8Array.of(9));
  expect(() => reader.pushPacket(Uint8Array.of(0))).toThrow('ends inside a frame');
  for (const packet of [[], [0x63, 1]]) {
    const error = thrownBy(() => new PacketReader({ protocol: 774 }).pushPacket(Uint8Array.from(packet)));
    expect([error.code, error.message]).toEqual(['packet-too-short', expect.stringContaining('The packet at byte 0')]);
  }
});

test('pushPacket goes on after a bad packet, since there is no framing to lose', () => {
  const reader = new PacketReader({ protocol: 774, track: true });
  const cutMove = Buffer.from(packetsOf(774, event('minecart'))[0].bytes.slice(0, 39));
  const long = Buffer.concat([Buffer.from(velocities[1].bytes), Buffer.alloc(100_000)]);
  for (const [bad, code] of [
    [cutMove, 'packet-too-short'],
    [long, 'trailing-bytes'],
    [Buffer.alloc(0), 'packet-too-short'],
  ]) {
    const { code: thrown, offset } = thrownBy(() => reader.pushPacket(bad));
    const batch = reader.pushPacket(Buffer.from(velocities[1].bytes));
    expect([thrown, rowsOf(batch)]).toMatchObject([code, [{ ...velocities[1].row, frameStart: offset + bad.length }]]);
  }
  reader.end();
});

test('a packet of 9 MiB that is only skipped is no fault of a server', async () => {
  const packets = [{ bytes: Buffer.alloc(9 * 2 ** 20, 0x2c), framing: { level: 1 } }, velocities[1]];
  const { bytes, rows } = stream(packets, 256);
  expect(readAll({ protocol: 774, compressionThreshold: 256 }, [bytes])).toEqual(rows);
  const replay = recording(packets);
  expect(await collectRows(readReplay(replay.bytes, { protocol: 774 }))).toEqual(replay.rows);
});

describe('wrong options are no empty success', () => {
  const failureOf = (...args) => collectRows(readReplay(...args)).catch((error) => error);

  test.each([[velocities.slice(0, 2)], [[spawnPacket(774, PIG)]]])(
    'a recording that starts in play',
    async (packets) => {
      const { bytes, ends } = recording(packets);
      const error = await failureOf(bytes.subarray(ends[3]), { protocol: 774 });
      expect(error).toMatchObject({ code: 'wrong-state', message: expect.stringContaining('the login state') });
    },
  );

  test('a stream that starts in play, or that is compressed', () => {
    expect(thrownBy(() => readAll({ protocol: 774, state: 'configuration' }, [stream(velocities).bytes])).code).toBe(
      'wrong-state',
    );
    expect(() => readAll({ protocol: 774 }, [stream(velocities, 256).bytes])).toThrow('give the compression threshold');
  });

  test.each([774, 777])(
    "a client's stream that is compressed, unlike its Accept Teleportation, in protocol %i",
    (protocol) => {
      const options = { protocol, direction: 'serverbound' };
      const walk = ['position', 'look', 'position'].flatMap((name) => packetsOf(protocol, event(name)));
      const accepts = Array(3).fill(packetsOf(protocol, event('accept'))[0] ?? { bytes: [0, ...varInt(300)] });
      for (const sizes of [[], [1]]) {
        expect(() => readAll(options, cut(stream(walk, 256).bytes, sizes))).toThrow('give the compression threshold');
        expect(readAll(options, cut(stream(accepts).bytes, sizes))).toEqual([]);
      }
    },
  );

  test('the velocities of another protocol, however they are cut', () => {
    const protocols = [767, 768, 770, 773, 775, 777];
    for (const [real, protocol] of protocols.flatMap((real) => protocols.map((used) => [real, used]))) {
      if (real === protocol) continue;
      const { bytes } = stream(manyVelocities(real, 2));
      for (const sizes of [[], [1]]) {
        expect(thrownBy(() => readAll({ protocol }, cut(bytes, sizes)))).toMatchObject({
          code: 'wrong-protocol',
          message: expect.stringMatching(`of protocol ${real}.*read as ${protocol}`),
        });
      }
    }
  });

  test.each([
    [770, 769],
    [769, 770],
    [774, 775],
    [775, 774],
    [776, 777],
  ])('%i read as %i, even though a spawn gives a row', (real, protocol) => {
    const { bytes } = stream([spawnPacket(real, PIG), ...manyVelocities(real, 200)]);
    const consumers = () => [
      new PacketReader({ protocol }),
      new PacketReader({ protocol, track: true }),
      new PacketRewriter({ protocol }, () => {}),
      new PacketRewriter({ protocol }),
    ];
    for (const sizes of [[], [5]]) {
      for (const consumer of consumers()) {
        for (const piece of cut(bytes, sizes)) consumer.push(piece);
        expect(thrownBy(() => consumer.end())).toMatchObject({
          code: 'wrong-protocol',
          message: expect.stringMatching(`${real}.*read as ${protocol}`),
        });
      }
    }
  });

  test("a few lookalikes among rows are no fault, nor are many among a protocol's own velocities", () => {
    const [few, many] = [7, 50].map((count) => manyVelocities(775, count));
    for (const packets of [
      [spawnPacket(774, PIG), ...few],
      [...many, ...manyVelocities(774, 9)],
    ]) {
      for (const consumer of [
        new PacketReader({ protocol: 774 }),
        ...(packets.length > 50 ? [new PacketRewriter({ protocol: 774 })] : []),
      ]) {
        consumer.push(stream(packets).bytes);
        expect(() => consumer.end()).not.toThrow();
      }
    }
  });

  test("a snapshot's handshake is no fault, but that of a release with other ids is, even after a row", () => {
    const options = { protocol: 774, direction: 'serverbound', state: 'handshake' };
    const greeting = (protocol) => frame([0, ...varInt(protocol), 1, 97, 99, 221, 2]);
    const play = stream([{ bytes: [3] }, { bytes: [3] }, ...packetsOf(774, event('attack'))]).bytes;
    expect(readAll(options, [greeting(0x40000119)])).toEqual([]);
    expect(readAll(options, [greeting(773), play]).length).toBe(1);
    expect(thrownBy(() => readAll(options, [greeting(770), play])).code).toBe('wrong-protocol');
  });

  test('but packets that only resemble them are no fault', () => {
    const alike = manyVelocities(775, 2);
    const [id] = alike[0].bytes;
    const equipment = { bytes: [0x5f, 7, 0, 1, 0x90, 6, 0, 0] };
    for (const packets of [
      alike.slice(1),
      [equipment, equipment, equipment],
      [alike[0], alike[0], alike[0]],
      ...[3, 3000].map((length) => [...alike, { bytes: [id, ...noise(length, 99, 1)] }, ...alike]),
    ]) {
      for (const [compressionThreshold, sizes] of [
        [-1, []],
        [-1, [1]],
        [256, []],
        [256, [1]],
      ]) {
        const pieces = cut(stream(packets, compressionThreshold).bytes, sizes);
        expect(readAll({ protocol: 770, compressionThreshold }, pieces)).toEqual([]);
      }
    }
  });

  test('a rewriter notices them too, and holds none of them back once its protocol is proved', () => {
    const [own, other] = [770, 775].map((protocol) => stream(manyVelocities(protocol, 7)).bytes);
    const [misled, right] = [0, 1].map(() => new PacketRewriter({ protocol: 770 }, () => {}));
    expect(hex(misled.push(other))).toBe(hex(other));
    expect(thrownBy(() => misled.end()).code).toBe('wrong-protocol');
    right.push(own);
    expect(hex(right.push(other.subarray(0, 3)))).toBe(hex(other.subarray(0, 3)));
  });

  test('another protocol than the input states', async () => {
    const error = await failureOf(zipped(recording(velocities).bytes, { protocol: 774 }), { protocol: 770 });
    expect(error).toMatchObject({
      code: 'wrong-protocol',
      message: expect.stringContaining('is 774, but it was read as 770'),
    });
    const options = { protocol: 774, direction: 'serverbound', state: 'handshake' };
    expect(thrownBy(() => readAll(options, [frame([0, ...varInt(767), 1, 97, 99, 221, 2])])).code).toBe(
      'wrong-protocol',
    );
  });
});
