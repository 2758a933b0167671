import { expectNumber, expectObject, mustBe } from '../../core/arguments.js';
import { fault } from './faults.js';

/** How much a file may unpack to. */
export interface LoadOptions {
  /** The most bytes of memory that its content may take, since a few kilobytes can describe gigabytes. Default: 512 MiB. */
  maxBytes?: number;
}

const DEFAULT_MAX_BYTES = 2 ** 29;

/** Counts the memory that a file takes as it is read. `offset` is the place in the file that asks for it. */
export class Allowance {
  readonly maxBytes: number;
  #spent = 0;

  constructor(options: LoadOptions) {
    expectObject('options', options);
    const { maxBytes = DEFAULT_MAX_BYTES } = options;
    expectNumber('maxBytes', maxBytes);
    if (!(maxBytes > 0)) throw new RangeError(mustBe('maxBytes', 'above 0', maxBytes));
    this.maxBytes = maxBytes;
  }

  /** @throws KinevoxError `limit-exceeded` unless so many bytes are left. */
  expect(bytes: number, offset: number): void {
    if (this.#spent + bytes <= this.maxBytes) return;
    throw fault('limit-exceeded', `it unpacks to over ${this.maxBytes} bytes of memory: raise maxBytes`, offset);
  }

  spend(bytes: number, offset: number): void {
    this.expect(bytes, offset);
    this.#spent += bytes;
  }
}
