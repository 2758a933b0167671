// Takes a socket from a client without losing or reordering a byte. Each of the client's streams may hold some, and
// zlib may be at work on more, so the streams are ended and left to run dry.
import type { Duplex, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { type Bundled, type Client, type Parsed, type Schema, thresholdOf } from '../client.js';
import { framePacket } from '../frames.js';

/** A socket, with what its login agreed on. */
export interface Connection {
  socket: Duplex;
  threshold: number;
  decrypt(bytes: Buffer): Uint8Array;
  /** Encrypts and writes. Returns false once the socket wants a pause. */
  write(bytes: Uint8Array): boolean;
}

export interface Takeover {
  connection: Connection;
  /** The frames that had been received but not emitted, decrypted. The last may be unfinished. */
  unread: Buffer[];
}

function readAll(stream: Readable | null): Buffer[] {
  const pieces: Buffer[] = [];
  for (let piece = stream?.read(); piece; piece = stream?.read()) pieces.push(piece);
  return pieces;
}

/** Parsing a list of equipment clears the bits that mark its length, in the packet itself. */
function bytesOf(schema: Schema, { metadata: { name }, data, fullBuffer }: Bundled): Buffer {
  return name === 'entity_equipment' ? schema.createPacketBuffer('packet', { name, params: data }) : fullBuffer;
}

async function takeInput(client: Client, socket: Duplex): Promise<Buffer[]> {
  const { decipher, splitter, deserializer } = client;
  const packets: Buffer[] = [];
  socket.unpipe(decipher ?? splitter).pause();
  decipher?.unpipe(splitter);
  deserializer._transform = (fullBuffer, _encoding, done) => {
    deserializer.push({ fullBuffer });
    done();
  };
  deserializer.removeAllListeners('data').on('data', ({ fullBuffer }: Parsed) => packets.push(fullBuffer));
  deserializer.resume();
  splitter.end();
  await finished(deserializer);
  const bundled = client._mcBundle.splice(0).map((packet) => bytesOf(deserializer.proto, packet));
  const frames = [...bundled, ...packets].map((packet) => framePacket(packet, thresholdOf(client)));
  const cutFrame = splitter.buffer;
  splitter.buffer = Buffer.alloc(0);
  return [...frames, cutFrame, ...readAll(decipher)];
}

async function takeOutput(client: Client, { socket, write }: Connection): Promise<void> {
  const { serializer, framer, cipher } = client;
  framer.unpipe(cipher ?? socket);
  cipher?.unpipe(socket);
  for (const encrypted of readAll(cipher)) socket.write(encrypted);
  framer.on('data', write).resume();
  serializer.end();
  await finished(framer);
}

/** From this call on, the client neither emits packets nor writes any. The socket is left paused. */
export async function takeOver(client: Client, socket: Duplex): Promise<Takeover> {
  const { cipher, decipher } = client;
  const connection: Connection = {
    socket,
    threshold: thresholdOf(client),
    decrypt: (bytes) => decipher?.update(bytes) ?? bytes,
    write: (bytes) => !socket.writable || socket.write(cipher?.update(bytes) ?? bytes),
  };
  const [unread] = await Promise.all([takeInput(client, socket), takeOutput(client, connection)]);
  return { connection, unread };
}
