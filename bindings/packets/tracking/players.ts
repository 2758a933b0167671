/** A player that the client has an entity for. */
export interface Player {
  entityId: number;
  /** In lower case, with its four hyphens. */
  uuid: string;
  /** As the server sent it, so it may hold any characters. */
  name: string;
}

/** A player at the packet that gave it an entity. */
export interface NewPlayer extends Player {
  /** The stream offset of that packet's frame. */
  frameStart: number;
  /** Only in a replay. */
  timeMs?: number;
}
