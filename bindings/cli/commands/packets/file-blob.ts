import type { FileHandle } from 'node:fs/promises';

/** A part of an open file, as far as `readReplay` uses a Blob. Node 20's own `openAsBlob` gets sizes over 4 GB wrong. */
export class FileBlob extends Blob {
  readonly #handle: FileHandle;
  readonly #start: number;

  constructor(handle: FileHandle, start: number, size: number) {
    super([]);
    this.#handle = handle;
    this.#start = start;
    Object.defineProperty(this, 'size', { value: size });
  }

  override slice(start = 0, end = this.size): FileBlob {
    return new FileBlob(this.#handle, this.#start + start, Math.max(0, Math.min(end, this.size) - start));
  }

  override async arrayBuffer(): Promise<ArrayBuffer> {
    const bytes = new Uint8Array(this.size);
    const { bytesRead } = await this.#handle.read(bytes, 0, this.size, this.#start);
    return bytesRead === this.size ? bytes.buffer : bytes.buffer.slice(0, bytesRead);
  }
}
