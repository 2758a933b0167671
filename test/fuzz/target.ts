/** One parser under test. Each file of targets/ exports one as its default; the file's name is the target's. */
export interface FuzzTarget {
  /** `bytes` inputs are mutated as bytes; `json` ones as values of the parsed text, and at times as bytes. */
  format: 'bytes' | 'json';
  /** Small valid inputs. */
  seeds(): Uint8Array[] | Promise<Uint8Array[]>;
  /**
   * Parses `input`, uses the result, and returns a summary that is the same whenever the input is. It may throw a
   * KinevoxError and nothing else. Arrays that a kernel writes come from `arena`, which is reset before each run;
   * the fuzzer checks the bytes on both sides of each.
   */
  run(input: Uint8Array, arena: import('kinevox').Arena): unknown;
}
