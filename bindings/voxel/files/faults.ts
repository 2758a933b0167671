import { type ErrorPlace, KinevoxError } from '../../core/errors.js';

type FaultCode =
  | 'unknown-format'
  | 'truncated'
  | 'invalid-size'
  | 'invalid-node'
  | 'node-cycle'
  | 'invalid-span'
  | 'limit-exceeded'
  | 'damaged'
  | 'newer-version';

export function fault(code: FaultCode, cause: string, offset: number, place?: ErrorPlace): KinevoxError {
  return new KinevoxError(code, `${cause} (byte ${offset})`, { offset, ...place });
}
