import fc from 'fast-check';
import { Arena, KinevoxError, readBlocks } from 'kinevox/minecraft';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { randomBelow, randomness, randomSection, WIDTHS } from './arbitraries.js';
import { firstDifference } from './model.js';
import { chunkPacket, int, PROTOCOLS, statesOf, tag, uniform, unloadPacket } from './writer.js';

test.each(PROTOCOLS)('every width gives the states that were written, in protocol %i', (protocol) => {
  const coordinate = fc.integer({ min: -1_875_000, max: 1_875_000 });
  const property = fc.property(randomness, coordinate, coordinate, ({ below }, x, z) => {
    const sections = WIDTHS.map((width) => [below(100), randomSection(below, width)])
      .sort(([a], [b]) => a - b)
      .map(([, section]) => section);
    const padding = new Array(below(60)).fill(0);
    const blocks = readBlocks(chunkPacket(protocol, { x, z, sections, padding }), {
      protocol,
      height: 16 * sections.length,
    });
    expect([blocks.x, blocks.z, firstDifference(blocks.states, sections.flatMap(statesOf))]).toEqual([x, z, -1]);
  });
  fc.assert(property, { numRuns: 3 });
});

test('palettes of every length give their last entry', () => {
  for (let length = 1; length <= 256; length++) {
    const palette = Array.from({ length }, (_, entry) => 65535 - 251 * entry);
    const values = Array.from({ length: 4096 }, (_, at) => (7 * at) % length);
    const section = { width: Math.max(4, Math.ceil(Math.log2(length))), palette, values };
    const { states } = readBlocks(chunkPacket(770, { sections: [section] }), { protocol: 770, height: 16 });
    expect(firstDifference(states, statesOf(section))).toBe(-1);
  }
});

test('sections of one state are filled alike, whatever lies between them', () => {
  const packed = randomSection(randomBelow(3), 4);
  const sections = [7, 7, packed, 7, 0, 0, packed, packed, 0, 9].map((each) =>
    each === packed ? each : uniform(each),
  );
  for (const out of [undefined, new Uint16Array(256 * 160).fill(1)]) {
    const { states } = readBlocks(chunkPacket(770, { sections }), { protocol: 770, height: 160, out });
    expect(firstDifference(states, sections.flatMap(statesOf))).toBe(-1);
  }
});

test.each([1, 2, 3])('a width of %i is read as 4, as the game does', (stated) => {
  const section = { ...randomSection(randomBelow(stated), 4), stated };
  const { states } = readBlocks(chunkPacket(769, { sections: [section] }), { protocol: '1.21.4', height: 16 });
  expect(firstDifference(states, statesOf(section))).toBe(-1);
});

test('out is overwritten in its first part only, also in an arena, and the height is 384 by default', () => {
  const below = randomBelow(5);
  const sections = Array.from({ length: 24 }, (_, level) =>
    level % 2 ? uniform(0) : randomSection(below, WIDTHS[level / 2]),
  );
  const bytes = chunkPacket(774, { sections });
  const arena = new Arena(2 ** 20);
  const [packet, room] = [arena.u8(bytes.length), arena.u8(2 * 98_320)];
  packet.set(bytes);
  for (const whole of [new Uint16Array(98_320), new Uint16Array(room.buffer, room.byteOffset, 98_320)]) {
    const { states } = readBlocks(packet, { protocol: 774, out: whole.fill(7).subarray(1) });
    expect([states.buffer === whole.buffer, states.byteOffset]).toEqual([true, whole.byteOffset + 2]);
    expect(firstDifference(whole, [7, ...sections.flatMap(statesOf), ...new Array(15).fill(7)])).toBe(-1);
  }
});

describe('a malformed chunk is named, with its cause', () => {
  const values = (at, value) => Array.from({ length: 4096 }, (_, block) => (block === at ? value : 0));
  const nested = (depth) => [9, ...new Array(depth - 1).fill([9, ...int(1, 4)]).flat(), 0, ...int(0, 4)];
  const read = (protocol, chunk, height = 32) =>
    readBlocks(chunkPacket(protocol, { x: 3, z: -4, sections: [uniform(1), chunk.section ?? uniform(2)], ...chunk }), {
      protocol,
      height,
    });

  test.each([
    [
      'invalid-palette',
      770,
      { section: { width: 4, palette: [1, 2], values: values(0x321, 2) } },
      /section 1: block \(1, 3, 2\) has index 2 in a palette of 2/,
    ],
    [
      'invalid-palette',
      775,
      { section: { width: 7, palette: [1, 2], values: values(4095, 127) } },
      /\(15, 15, 15\) has index 127/,
    ],
    ['invalid-palette', 770, { section: { width: 4, palette: [], values: values(0, 0) } }, /0 entries/],
    [
      'invalid-palette',
      770,
      { section: { width: 4, palette: new Array(17).fill(1), values: values(0, 0) } },
      /17 entries/,
    ],
    ['invalid-width', 770, { section: { width: 16, stated: 17, values: values(0, 0) } }, /blocks have 17 bits/],
    [
      'invalid-width',
      770,
      { section: { ...uniform(1), biomes: { ...uniform(1), stated: 255 } } },
      /biomes have 255 bits/,
    ],
    [
      'invalid-length',
      769,
      { section: { width: 5, palette: [1], values: values(0, 0), longs: 320 } },
      /342 longs, and it has 320/,
    ],
    ['invalid-state', 770, { section: uniform(65536) }, /65536 is above/],
    ['invalid-state', 770, { section: { width: 4, palette: [-1], values: values(0, 0) } }, /4294967295 is above/],
    ['packet-too-short', 770, { section: { width: 4, palette: [1], values: [0] } }, /needs 2048 bytes/],
    ['invalid-height', 770, { sections: [uniform(1)] }, /16 blocks high, in a world of 32/],
    ['invalid-height', 770, { sections: [1, 2, 3].map(uniform) }, /goes on above a world of 32/],
    ['invalid-nbt', 767, { heightmaps: nested(513) }, /nested more than 512 deep/],
    ['invalid-nbt', 767, { heightmaps: [10, ...tag(13, 'a', [])] }, /type 13/],
    ['invalid-nbt', 767, { heightmaps: [9, 0, ...int(2 ** 31 - 1, 4)] }, /type 0/],
    ['packet-too-short', 767, { heightmaps: [12, ...int(-1, 4)] }, /needs 34359738360 bytes/],
    ['varint-too-long', 770, { heightmaps: [255, 255, 255, 255, 255] }, /more than 5 bytes/],
  ])('%s in protocol %i', (code, protocol, chunk, cause) => {
    const error = thrownBy(() => read(protocol, chunk));
    expect(error).toBeInstanceOf(KinevoxError);
    expect(error).toMatchObject({ code, message: expect.stringMatching(cause) });
    expect(error.message).toMatch(/^Chunk \(3, -4\)/);
  });

  test('NBT as deep as the game allows is read', () => {
    expect(read(767, { heightmaps: nested(512) }).states[4096]).toBe(2);
  });

  test('a packet that is cut anywhere in its sections', () => {
    const packet = chunkPacket(768, { sections: [randomSection(randomBelow(1), 5)] });
    for (let length = 0; length < packet.length - 7; length += 13) {
      expect(thrownBy(() => readBlocks(packet.subarray(0, length), { protocol: 768, height: 16 })).code).toBe(
        'packet-too-short',
      );
    }
  });

  test('a place beyond the world, and another packet', () => {
    expect(thrownBy(() => read(770, { x: 2 ** 21 })).code).toBe('invalid-position');
    expect(() => readBlocks(unloadPacket(770, 0, 0), { protocol: 770 })).toThrow(
      /id is 0x21, and a chunk's is 0x27 in protocol 770/,
    );
  });
});

test('wrong arguments are refused', () => {
  const packet = chunkPacket(770, { sections: [uniform(1)] });
  expect(() => readBlocks([...packet], { protocol: 770 })).toThrow(TypeError);
  expect(() => readBlocks(packet, {})).toThrow(/protocol must be a number or a release/);
  expect(() => readBlocks(packet, { protocol: 766 })).toThrow(/767 \(1.21, 1.21.1\)/);
  expect(() => readBlocks(packet, { protocol: 770, height: 4080 })).toThrow(
    /height must be an integer from 16 to 4064/,
  );
  expect(() => readBlocks(packet, { protocol: 770, height: 20 })).toThrow(/multiple of 16/);
  expect(() => readBlocks(packet, { protocol: 770, height: 16, out: new Int32Array(4096) })).toThrow(/a Uint16Array/);
  expect(thrownBy(() => readBlocks(packet, { protocol: 770, height: 16, out: new Uint16Array(4095) })).code).toBe(
    'out-too-small',
  );
});
