import { expectClient } from '../client.js';
import { decryptInBulk } from '../decryption.js';
import type { ProtocolClient } from '../types.js';
import { Intake } from './intake.js';

const accelerated = /* @__PURE__ */ new WeakSet<ProtocolClient>();

/**
 * Makes a client of minecraft-protocol receive with less CPU. It emits the same events, in the same order and with
 * equal values, but for each section of `skyLight` and `blockLight`, which is a Buffer and not an array of numbers.
 * Call it right after `createClient` or `createBot`, or in a server's `connection` event.
 *
 * @throws TypeError if minecraft-protocol is not of a supported version, or the login has got too far.
 * @example
 * const bot = mineflayer.createBot({ host: '127.0.0.1', username: 'Bot', auth: 'offline' });
 * accelerate(bot._client);
 */
export function accelerate(client: ProtocolClient): void {
  expectClient('client', client);
  if (accelerated.has(client)) return;
  if (['configuration', 'play'].includes(client.state) || client.decompressor !== null || client.decipher !== null) {
    throw new TypeError('client must be new, got one that has begun to log in: accelerate it right after it is made');
  }
  accelerated.add(client);
  decryptInBulk(client);

  // The streams stay piped as the client arranges them, but no frame leaves the splitter any more.
  const { splitter } = client;
  const { _transform: splitAsBefore, buffer } = splitter;
  const intake = new Intake(client);
  Object.defineProperty(splitter, 'buffer', {
    get: () => intake.carry.bytes,
    set: (bytes: Buffer) => intake.carry.keep(bytes, 0),
  });
  splitter.buffer = buffer;
  splitter._transform = (bytes, encoding, done) => {
    // Before the handshake, the stream may be an old client's ping, which has no frames.
    if (splitter.recognizeLegacyPing) return splitAsBefore.call(splitter, bytes, encoding, done);
    const fault = intake.push(bytes);
    done(fault);
    if (fault !== undefined) client.socket?.destroy();
  };
}
