// Nearly every function of a frame reads these three variables, so they are not passed down. Only `startFrame` sets them.
import { HEADER_CURVES, HEADER_FRAME, HEADER_IS_MIRRORED } from './layout';

/** The address of the beatmap's image during a call. */
export let image: usize = 0;
/** What was brought up to date for this frame carries this stamp. */
export let stamp: u32 = 0;
export let clock: f64 = 0;

export function startFrame(address: usize, time: f64): void {
  image = address;
  clock = time;
  stamp = load<u32>(address, HEADER_FRAME) + 1;
  store<u32>(address, stamp, HEADER_FRAME);
}

/** Follows the reference in `field` of the record at `address`. */
// @inline
export function follow(address: usize, field: usize): usize {
  return image + load<u32>(address + field);
}

// @inline
export function curveSet(): usize {
  return follow(image, HEADER_CURVES);
}

/** Whether the map is played left-handed. */
// @inline
export function isMirrored(): bool {
  return load<bool>(image, HEADER_IS_MIRRORED);
}
