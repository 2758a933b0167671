import { expectBytesOrBlob } from '../../core/arguments.js';

/** A file that is read a piece at a time. */
export interface ByteSource {
  size: number;
  /** Fewer bytes come back only at the end of the file. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** Small enough that a batch is too, and large enough that waiting for a read does not matter. */
export const CHUNK_BYTES = 2 ** 18;

export function byteSourceOf(source: Uint8Array | Blob): ByteSource {
  expectBytesOrBlob('source', source);
  if (!(source instanceof Blob)) {
    return { size: source.length, read: async (offset, length) => source.subarray(offset, offset + length) };
  }
  return {
    size: source.size,
    read: async (offset, length) => new Uint8Array(await source.slice(offset, offset + length).arrayBuffer()),
  };
}

export async function* chunksOf(source: ByteSource): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) yield await source.read(offset, CHUNK_BYTES);
}

/** Whether a file that starts with `head` is a zip. As a replay's first time stamp, these bytes would be 15 days. */
export function isZip(head: Uint8Array): boolean {
  return ['80,75,3,4', '80,75,5,6'].includes(head.subarray(0, 4).join());
}
