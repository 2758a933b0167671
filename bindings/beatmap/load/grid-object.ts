/**
 * What the base game reads of a note, bomb, wall, arc or chain, in one shape for all versions. Values are as written:
 * neither mirrored nor decoded for Mapping Extensions. What a type of object lacks is 0.
 */
export class GridObject {
  type: 'note' | 'bomb' | 'wall' | 'arc' | 'chain' = 'note';
  isFake = false;
  beat = 0;
  column = 0;
  layer = 0;
  /** 0 left, 1 right. */
  color = 0;
  direction = 0;
  /** Degrees that add to the direction. */
  angle = 0;

  /** In beats. */
  duration = 0;
  width = 0;
  height = 0;
  /** v2's `_type`, which has set the layer and height. */
  wallType: number | undefined;

  /** v4's own lane rotation, in degrees. Undefined where rotation events give it. */
  yaw: number | undefined;

  tailBeat = 0;
  tailColumn = 0;
  tailLayer = 0;
  tailDirection = 0;
  /** An arc's control lengths. */
  headControl = 0;
  tailControl = 0;
  /** 0 straight, 1 clockwise, 2 counter-clockwise. */
  midAnchor = 0;
  /** A chain's links, with its head. */
  slices = 0;
  squish = 0;
}
