// The shape that an edit fills or clears. It meets a column in at most one run.
import { I32_MAX, I32_MIN } from '../layout';

/** The inclusive box around it. */
export let minX: i32 = 0;
export let minY: i32 = 0;
export let maxX: i32 = 0;
export let maxY: i32 = 0;
let minZ: i32 = 0;
let maxZ: i32 = 0;

let centerX: f64 = 0;
let centerY: f64 = 0;
let centerZ: f64 = 0;
/** Below 0 for a box. */
let radius: f64 = -1;

/** The run that `meetColumn` found. Where there is none, first is I32_MAX and last I32_MIN, or last is first - 1. */
export let shapeFirstZ: i32 = 0;
export let shapeLastZ: i32 = 0;

export function useBox(x0: i32, y0: i32, z0: i32, x1: i32, y1: i32, z1: i32): void {
  minX = x0;
  minY = y0;
  minZ = z0;
  maxX = x1;
  maxY = y1;
  maxZ = z1;
  radius = -1;
}

/** Follows `useBox` with the sphere's bounds. */
export function useSphere(x: f64, y: f64, z: f64, r: f64): void {
  centerX = x;
  centerY = y;
  centerZ = z;
  radius = r;
}

export function meetColumn(x: i32, y: i32): void {
  shapeFirstZ = I32_MAX;
  shapeLastZ = I32_MIN;
  if (radius >= 0) {
    const u = <f64>x - centerX;
    const v = <f64>y - centerY;
    const squared = radius * radius - u * u - v * v;
    if (squared < 0) return;
    shapeFirstZ = <i32>ceil(centerZ - sqrt(squared));
    shapeLastZ = <i32>floor(centerZ + sqrt(squared));
  } else if (x >= minX && x <= maxX && y >= minY && y <= maxY) {
    shapeFirstZ = minZ;
    shapeLastZ = maxZ;
  }
}
