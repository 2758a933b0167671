// The queues of a search. Their ends lie in memory, so that choosing one of four takes no branch and no register.
import { QUEUE_BYTES } from '../layout';
import { BRICKS_LEFT, LEAVES_LEFT } from '../record';

export const BRICK_QUEUE = memory.data(QUEUE_BYTES);
export const LEAF_QUEUE = memory.data(QUEUE_BYTES);
export const CELL_QUEUE = memory.data(QUEUE_BYTES);

const ENDS = memory.data(16);

export enum Route {
  Onwards = 0,
  Bricks = 4,
  Leaves = 8,
  Cells = 12,
}

// @inline
export function endOf(route: Route): usize {
  return load<usize>(route, ENDS);
}

// @inline
export function setEnd(route: Route, end: usize): void {
  store<usize>(route, end, ENDS);
}

/** Empties a queue, and returns the end that it had. A pass may refill it as it reads. */
// @inline
export function takeQueue(route: Route, start: usize): usize {
  const end = endOf(route);
  setEnd(route, start);
  return end;
}

// @inline
export function send(record: usize, route: Route): void {
  const end = endOf(route);
  store<usize>(end, record);
  setEnd(route, end + 4);
}

// @inline
export function routeInSector(record: usize): Route {
  return select<Route>(Route.Bricks, Route.Onwards, load<u64>(record, BRICKS_LEFT) !== 0);
}

// @inline
export function routeInBrick(record: usize): Route {
  return select<Route>(Route.Leaves, routeInSector(record), load<u64>(record, LEAVES_LEFT) !== 0);
}
