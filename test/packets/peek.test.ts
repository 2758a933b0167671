import fc from 'fast-check';
import { zlibSync } from 'fflate';
import { PacketReader } from 'kinevox/packets';
import { expect, test, vi } from 'vitest';
import { inflateFrame } from '../../bindings/packets/reading/inflate.js';
import { varInt } from '../lpvec3/reference.js';
import { noise } from './arbitraries.js';
import { frame } from './reference.js';

vi.mock('../../bindings/packets/reading/inflate.js', { spy: true });

test('a compressed packet is inflated only if its id matters, in every kind of block', () => {
  const body = fc.tuple(fc.nat(6000), fc.integer({ min: 1, max: 256 }), fc.nat()).map((shape) => noise(...shape));
  const zlibOptions = fc.option(fc.record({ level: fc.nat(9), strategy: fc.nat(4), memLevel: fc.constantFrom(1, 8) }));
  const check = (id, bytes, options) => {
    const packet = Uint8Array.from([...varInt(id), 0, ...bytes]);
    // Without options, a second encoder has its turn.
    const framed = options ? frame(packet, 0, options) : frame([...varInt(packet.length), ...zlibSync(packet)]);
    const pushWatching = (startConfiguration) => {
      const protocol = { startConfiguration, velocityFormat: 'lpvec3' };
      return new PacketReader({ protocol, compressionThreshold: 0 }).push(framed);
    };
    inflateFrame.mockClear();
    expect(pushWatching(id ^ 128).framedBytes).toBe(framed.length);
    expect(inflateFrame).not.toHaveBeenCalled();
    expect(() => pushWatching(id)).toThrow('The frame at byte 0');
    expect(inflateFrame).toHaveBeenCalledOnce();
  };
  fc.assert(fc.property(fc.oneof(fc.nat(127), fc.nat(16383)), body, zlibOptions, check), { numRuns: 400 });
});
