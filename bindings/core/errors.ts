/** Where in the input a fault lies. */
export interface ErrorPlace {
  /** Byte offset in the input or stream. */
  offset?: number;
  /** Index of the item in a batch. */
  index?: number;
  /** JSON path of the value. */
  path?: string;
}

/** Refuses what does not fit: a `RangeError` with a `code` for programs. */
export function sizeError(code: string, message: string, details?: ErrorPlace & { cause?: unknown }): RangeError {
  return Object.assign(new RangeError(message), { code }, details);
}

/**
 * Bad data, or an engine that cannot run the kernels. Wrong arguments throw `TypeError` or `RangeError` instead.
 * `code` is stable and meant for programs; `message` is for people.
 */
export class KinevoxError extends Error {
  override name = 'KinevoxError';
  readonly code: string;
  /** Byte offset in the input or stream. */
  declare readonly offset?: number;
  /** Index of the item in a batch. */
  declare readonly index?: number;
  /** JSON path of the value. */
  declare readonly path?: string;

  constructor(code: string, message: string, { cause, ...place }: ErrorPlace & { cause?: unknown } = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    Object.assign(this, place);
  }
}
