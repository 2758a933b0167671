/** A row for each Damage Event, and for each explosion that pushes the player. */
export interface EntityHits {
  count: number;
  /** Who was hit. For an explosion it is `selfId`, or -1 until that is known. */
  entityId: Int32Array<ArrayBuffer>;
  /** Who is to blame: for an arrow, the one who shot it. -1 if the packet names nobody, as for a fall or an explosion. */
  attackerId: Int32Array<ArrayBuffer>;
  /** A place in the server's registry of damage types. -1 for an explosion. */
  damageType: Int32Array<ArrayBuffer>;
  /** 3 each: what an explosion adds to the velocity, in blocks per tick. NaN for a Damage Event. */
  knockback: Float64Array<ArrayBuffer>;
  /** The stream offset of the packet's frame. */
  frameStart: Float64Array<ArrayBuffer>;
}

/** The hits of a replay. */
export interface ReplayHits extends EntityHits {
  /** Milliseconds since the recording began. */
  timeMs: Int32Array<ArrayBuffer>;
}
