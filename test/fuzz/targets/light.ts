import { deepStrictEqual } from 'node:assert';
import { parseWithLight } from '../../../bindings/minecraft-protocol/accelerating/light.js';
import { noise } from '../../packets/arbitraries.js';
import type { FuzzTarget } from '../target.js';

/** Reads from the front, as protodef does: an id, a field of any length, and the two lists of light. */
const schema = {
  parsePacketBuffer(_type: string, packet: Buffer) {
    let at = 1;
    const varInt = () => {
      const byte = packet.readUInt8(at++);
      return byte < 128 ? byte : byte - 128 + 128 * varInt();
    };
    const bytes = () => {
      const length = varInt();
      return Array.from({ length: Math.min(length, packet.length) }, () => packet.readUInt8(at++));
    };
    const list = () => Array.from({ length: Math.min(varInt(), packet.length) }, bytes);
    const params = { data: bytes(), skyLight: list(), blockLight: list() };
    return { data: { name: 'update_light', params }, metadata: { size: at } };
  },
};

const listOf = (count: number) => [
  count,
  ...Array.from({ length: count }, (_, i) => [0x80, 0x10, ...noise(2048, 3, i)]),
];

export default {
  format: 'bytes',
  seeds: () =>
    [
      [1, 0],
      [0, 1],
      [2, 1],
    ].map((counts) => Buffer.from([9, 3, 1, 0, 1, ...counts.flatMap(listOf).flat()])),
  run(input) {
    const packet = Buffer.from(input);
    const params = parseWithLight(schema, packet)?.data.params;
    deepStrictEqual(packet, Buffer.from(input));
    if (params === undefined) return undefined;
    const { data, metadata } = schema.parsePacketBuffer('packet', packet);
    const plain = (sections) => sections.map((section) => [...section]);
    const found = { ...params, skyLight: plain(params.skyLight), blockLight: plain(params.blockLight) };
    deepStrictEqual([found, packet.length], [data.params, metadata.size]);
    return [found.skyLight.length, found.blockLight.length];
  },
} satisfies FuzzTarget;
