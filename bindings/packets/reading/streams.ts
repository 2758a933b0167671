import { mustBe } from '../../core/arguments.js';
import { type EntityBatch, isEmpty } from './batch.js';
import type { PacketReaderOptions } from './connection.js';
import { type BatchOf, PacketReader } from './reader.js';

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

function readerFor<Track extends boolean>(
  options: PacketReaderOptions<Track> | PacketReader<Track>,
): PacketReader<Track> {
  return options instanceof PacketReader ? options : new PacketReader(options);
}

export async function* batchesOf<Batch extends EntityBatch>(
  chunks: Chunks,
  reader: { push(bytes: Uint8Array): Batch; end(): void },
): AsyncGenerator<Batch> {
  for await (const chunk of chunks) {
    const batch = reader.push(chunk);
    if (!isEmpty(batch)) yield batch;
  }
  reader.end();
}

/**
 * The batches of a Node socket or any other source of chunks. A chunk is taken only when the next batch is asked
 * for. Batches are never empty, and belong to the caller. Pass a reader of your own to see or set its state.
 *
 * @throws PacketError while iterating, at a malformed frame or if the source ends inside one.
 * @example
 * for await (const batch of readPackets(socket, { protocol: 774, state: 'login' })) console.log(batch.count);
 */
export function readPackets<Track extends boolean = boolean>(
  source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  options: PacketReaderOptions<Track> | PacketReader<Track>,
): AsyncIterable<BatchOf<Track>> {
  const iterable = Object(source);
  if (ArrayBuffer.isView(source) || !(Symbol.asyncIterator in iterable || Symbol.iterator in iterable)) {
    throw new TypeError(mustBe('source', 'an iterable of Uint8Array chunks', source));
  }
  return batchesOf(source, readerFor(options));
}

/**
 * A Web stream from chunks to batches, which are as those of `readPackets`. A PacketError errors the stream.
 *
 * @example
 * const batches = response.body.pipeThrough(createPacketStream({ protocol: '26.1' }));
 */
export function createPacketStream<Track extends boolean = boolean>(
  options: PacketReaderOptions<Track> | PacketReader<Track>,
): TransformStream<Uint8Array, BatchOf<Track>> {
  const reader = readerFor(options);
  // The readable side queues nothing, so an error cannot discard a batch that came before it.
  return new TransformStream({
    transform(chunk, controller) {
      const batch = reader.push(chunk);
      if (!isEmpty(batch)) controller.enqueue(batch);
    },
    flush: () => reader.end(),
  });
}
