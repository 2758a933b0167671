// The LpVec3 format. Plain constants, so that TypeScript and AssemblyScript both import this file.
//
// The long form is a 48-bit word, and a VarInt of scale / 4 after it if bit 2 is set:
//
//   bit        47..33   32..18   17..3   2      1..0
//              z        y        x       more   low bits of the scale
//
//   wire byte  0   1   2   3   4   5
//   word byte  0   1   5   4   3   2

export const MAX_CODE = 32766;
/** The code of the value 0. */
export const MIDDLE_CODE = 16383;
export const CODE_MASK = 0x7fff;
export const LOW_SCALE_MASK = 3;
export const MORE_SCALE_BIT = 4;

export const MAX_SCALE = 17179869183.0;
/** 1 / 32766. A vector whose components are all smaller is the single byte 0. */
export const ZERO_THRESHOLD = 3.051944088384301e-5;

export const WORD_BYTES = 6;
export const MAX_VARINT_BYTES = 5;
export const MAX_VECTOR_BYTES = WORD_BYTES + MAX_VARINT_BYTES;

/** The SIMD paths take the forms of 1, 6 and 7 bytes, which is every scale up to this one. */
export const MAX_SHORT_SCALE = 511;
export const MAX_SHORT_BYTES = 7;

/** Why a cursor stopped. */
export const FAULT_CUT = 1;
export const FAULT_LONG_VARINT = 2;
