// What the checks in TypeScript and those in the kernel both allow.

/** A shorter quaternion counts as zero. */
export const MIN_QUATERNION_LENGTH = 1e-6;
/** Exporters invert in f32, which leaves some noise in a matrix's last row. */
export const LAST_ROW_TOLERANCE = 1e-4;
/** Of times and values. The product of two, such as a tangent and a duration, then stays within 32-bit floats. */
export const MAX_MAGNITUDE = 1e18;
