import { KinevoxError } from './errors.js';

// A module of one function, () -> v128, whose body is `i32.const 0; i8x16.splat`.
const SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
];

/**
 * Whether this engine has WebAssembly with SIMD, which every bulk function needs. One-value functions run without.
 * It cannot see a content security policy: that shows as a `KinevoxError` with code `wasm-blocked` on first use.
 */
export function isSimdSupported(): boolean {
  return typeof WebAssembly === 'object' && WebAssembly.validate(new Uint8Array(SIMD_PROBE));
}

function simdMissing(cause?: unknown): KinevoxError {
  return new KinevoxError('simd-missing', 'kinevox needs WebAssembly SIMD, and this engine lacks it', { cause });
}

export function expectWebAssembly(): void {
  if (typeof WebAssembly !== 'object') throw simdMissing();
}

/** Says why the engine refused one of our modules. They are valid, so it lacks SIMD or forbids compiling. */
export function explainRefusal(cause: unknown): KinevoxError {
  if (!isSimdSupported()) return simdMissing(cause);
  return new KinevoxError(
    'wasm-blocked',
    `The engine refused WebAssembly. A content security policy needs 'wasm-unsafe-eval' in script-src. ${cause}`,
    { cause },
  );
}
