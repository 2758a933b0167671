// What the own player rides. When a vehicle is teleported far, the server removes it first, and the client applies the
// teleport to the player instead.
import { WORLD_RIDING, WORLD_VEHICLE } from './layout.js';
import { world } from './world';

export const ON_FOOT = 0;
export const RIDING = 1;
export const VEHICLE_REMOVED = 2;

export function setRiding(state: i32, vehicle: i32 = 0): void {
  store<i32>(world(), state, WORLD_RIDING);
  store<i32>(world(), vehicle, WORLD_VEHICLE);
}

export function isRiding(): bool {
  return load<i32>(world(), WORLD_RIDING) === RIDING;
}

/** How the player stands to the entity `id`. */
export function ridingOf(id: i32): i32 {
  return load<i32>(world(), WORLD_VEHICLE) === id ? load<i32>(world(), WORLD_RIDING) : ON_FOOT;
}
