// AES-CFB8 runs one AES block for each byte. To decrypt, all those blocks are known in advance, so the processor can
// work on several at once. assembly/minecraft-protocol/cipher.ts shows how.

import { createCipheriv } from 'node:crypto';
import { AES_BLOCK_BYTES, CIPHER_PIECE_BYTES, INPUT, OUTPUT } from '../../assembly/minecraft-protocol/layout.js';
import { copyIn, copyOut } from '../core/copies.js';
import { stagingHeap } from '../core/heap.js';
import type { Client } from './client.js';
import { kernel } from './kernel.js';

/** Does what `update` of an `aes-128-cfb8` decipher does, where `secret` is both the key and the first window. */
export function createBulkDecipher(secret: Uint8Array): (bytes: Uint8Array) => Buffer {
  const aes = createCipheriv('aes-128-ecb', secret, null);
  const lastWindow = Uint8Array.from(secret);
  return (bytes) => {
    const heap = stagingHeap();
    const { u8, buffer } = heap;
    const exports = kernel(heap);
    const clear = Buffer.allocUnsafe(bytes.length);
    for (let start = 0; start < bytes.length; start += CIPHER_PIECE_BYTES) {
      const count = Math.min(CIPHER_PIECE_BYTES, bytes.length - start);
      u8.set(lastWindow, INPUT);
      copyIn(heap, bytes, start, count, INPUT + AES_BLOCK_BYTES);
      for (let i = 0; i < AES_BLOCK_BYTES; i++) lastWindow[i] = u8[INPUT + count + i];
      exports.layOutWindows(count);
      u8.set(aes.update(new Uint8Array(buffer, OUTPUT, count * AES_BLOCK_BYTES)), OUTPUT);
      exports.applyKeyStream(count);
      copyOut(heap, clear, start, count, OUTPUT);
    }
    return clear;
  };
}

const prepared = /* @__PURE__ */ new WeakSet<Client>();

/** Makes the client's decipher a bulk one, if it is still to come. A client does not keep its secret afterwards. */
export function decryptInBulk(client: Client): void {
  if (prepared.has(client)) return;
  prepared.add(client);
  const { setEncryption } = client;
  client.setEncryption = (secret) => {
    setEncryption.call(client, secret);
    if (client.decipher === null) return;
    const update = createBulkDecipher(secret);
    client.decipher.update = update;
    client.decipher._transform = (bytes, _encoding, done) => done(null, update(bytes));
  };
}
