// The first byte picks the protocol. Packets follow, each after a byte that says its state and two of length.
import { KinevoxError, MinecraftWorld, readBlocks } from 'kinevox/minecraft';
import { randomBelow, randomSection } from '../../minecraft/arbitraries.js';
import * as write from '../../minecraft/writer.js';
import type { FuzzTarget } from '../target.js';

function seed(place, width) {
  const protocol = write.PROTOCOLS[place];
  const chunk = write.chunkPacket(protocol, {
    sections: [randomSection(randomBelow(width), width), write.uniform(86)],
  });
  const packets = [
    write.registryPacket([['a:b', 0, 32], ['minecraft:the_end']]),
    write.loginPacket(protocol, 0, 'a:b'),
    chunk,
    write.blockPacket(protocol, [1, 2, 3], 9),
    write.sectionPacket(
      protocol,
      [0, 1, 0],
      [
        [1, 2, 3, 102],
        [4, 5, 6, 0],
      ],
    ),
    write.unloadPacket(protocol, 1, 0),
    write.respawnPacket(protocol, 0, 'a:b'),
  ];
  return write.join(
    [place],
    ...packets.map((packet) => write.join([Number('state' in packet)], write.int(packet.length, 2), packet)),
  );
}

export default {
  format: 'bytes',
  seeds: () => [seed(0, 4), seed(2, 0), seed(3, 5), seed(8, 0), seed(10, 9)],
  run(input) {
    const protocol = write.PROTOCOLS[(input[0] ?? 0) % write.PROTOCOLS.length];
    const packets = [];
    for (let at = 1; at + 3 < input.length; at += 3 + packets.at(-1).length) {
      const packet = input.slice(at + 3, at + 3 + ((input[at + 1] << 8) | input[at + 2]));
      packets.push(Object.assign(packet, { state: input[at] & 1 ? 'configuration' : 'play' }));
    }
    const [world, codes] = [new MinecraftWorld({ protocol }), []];
    world.apply(write.batchOf(...packets), ({ code }) => codes.push(code));
    const states = world.getBlocks(Int32Array.from({ length: 300 }, (_, at) => (at * 7) % 16));
    const { cell } = world.scene.raycast(Float64Array.of(1.5, 99, 3.5, Infinity, 0, -1, 0, 0));
    if (packets.length < 3) throw new KinevoxError('packet-too-short', 'There is no chunk');
    return [codes, states, cell, readBlocks(packets[2], { protocol, height: 32 }).states];
  },
} satisfies FuzzTarget;
