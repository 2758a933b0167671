// A crowd's buffer: | these fields | a job of assembly/animation/layout.ts | its masks and arrays |

/** 1 until the pass that reads the buffer has run. */
export const CROWD_IS_WAITING = 0;
export const CROWD_COUNT = 4;
/** The characters that one pass poses. */
export const CROWD_FIRST = 8;
export const CROWD_END = 12;
export const CROWD_JOB = 16;
