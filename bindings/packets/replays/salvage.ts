// Reads a zip from the front, which is all that can be done with one that was cut before its directory.
import type { AsyncFlateStreamHandler } from 'fflate/browser';
import { zipError } from '../../core/zip.js';
import { fflate } from '../reading/inflate.js';
import { type ByteSource, chunksOf } from './byte-source.js';

const STORED = 0;
const DEFLATED = 8;
/** The inflater gets this much at a time, so a bomb gives 4 MB a step. */
const STEP_BYTES = 4096;
/** The library holds back this many bytes of an entry of unknown size, in case they start a signature. */
const SIGNATURE_BYTES = 4;

/** Hands deflated bytes on as they are, so that entries which are not wanted cost nothing. */
class StillDeflated {
  static compression = DEFLATED;
  declare ondata: AsyncFlateStreamHandler;

  push(chunk: Uint8Array, isFinal: boolean): void {
    this.ondata(null, chunk as Uint8Array<ArrayBuffer>, isFinal);
  }
}

/** As much as there is of the first entry whose name is wanted. */
export async function* salvageEntry(
  source: ByteSource,
  isWanted: (name: string) => boolean,
): AsyncGenerator<Uint8Array> {
  const { Inflate, Unzip } = fflate();
  const packed: Uint8Array[] = [];
  const entry = { name: undefined as string | undefined, compression: STORED, hasSize: false, isWhole: false };
  const zip = new Unzip((file) => {
    const isChosen = entry.name === undefined && isWanted(file.name);
    if (isChosen)
      Object.assign(entry, { name: file.name, compression: file.compression, hasSize: file.size !== undefined });
    file.ondata = (error, bytes, isFinal) => {
      if (error) throw error;
      if (!isChosen) return;
      packed.push(bytes);
      entry.isWhole = isFinal;
    };
    file.start();
  });
  zip.register(StillDeflated);
  const inflated: Uint8Array[] = [];
  const inflater = new Inflate((bytes) => inflated.push(bytes));

  function* unpack(chunk: Uint8Array): Generator<Uint8Array> {
    zip.push(chunk);
    for (const bytes of packed.splice(0)) {
      if (entry.compression === STORED) yield bytes;
      for (let at = 0; entry.compression === DEFLATED && at < bytes.length; at += STEP_BYTES) {
        inflater.push(bytes.subarray(at, at + STEP_BYTES));
        yield* inflated.splice(0);
      }
    }
  }

  try {
    for await (const chunk of chunksOf(source)) {
      yield* unpack(chunk);
      if (entry.isWhole) return;
    }
    if (entry.name !== undefined && !entry.hasSize) yield* unpack(new Uint8Array(SIGNATURE_BYTES));
  } catch (cause) {
    throw zipError(cause, entry.name);
  }
}
