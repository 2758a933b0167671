import CRC32 from 'crc-32';
import { deflateSync, inflateSync } from 'fflate/browser';

export function loadSavingLibraries() {
  return { crc32: (bytes: Uint8Array) => CRC32.buf(bytes) >>> 0, deflateSync, inflateSync };
}
