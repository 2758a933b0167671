// A difficulty after loading: all that evaluation needs, and none of the JSON.

import type { Channel, CurveSource } from '../timing/channel.js';
import type { Past } from '../timing/past.js';
import type { Tempo } from '../timing/tempo.js';
import type { Report } from './report.js';

/** Something that a frame can hold. */
export interface BeatmapObject {
  type: 'note' | 'bomb' | 'wall' | 'arc' | 'chainLink' | 'geometry';
  /** 0 for geometry, which is always there. */
  beat: number;
  /** Of a wall or an arc, in beats. Else 0. */
  duration: number;
  tracks: string[];
  /** Its JSON path, such as `customData.fakeObstacles[12]`. */
  path: string;
  /** Whether it is left out of the score. */
  fake: boolean;
  /** The hand that cuts a note, an arc or a link. This and the next three are as played: left-handed mode mirrors them. */
  saber?: 'left' | 'right';
  /**
   * Of a note, an arc's head or a link: 0 up, 1 down, 2 left, 3 right, 4 up left, 5 up right, 6 down left, 7 down right,
   * or 8 for a dot, which every link is. An angle that a mod gives counts as the nearest of these.
   */
  direction?: number;
  /**
   * From 0 at the left to 3, with any fraction or excess that a mod gives. A wall's is that of its left edge, and an
   * arc's or a link's that of its head. Geometry has none.
   */
  column?: number;
  /** The same, from 0 at the bottom to 2. */
  layer?: number;
  /** The first beat at which frames hold it; -Infinity for geometry. Absent without a BPM, and if it never appears. */
  spawnBeat?: number;
  /** The first beat at which they hold it no longer; Infinity if it never leaves. Absent with `spawnBeat`. */
  despawnBeat?: number;
}

/** The parts of the player that AssignPlayerToTrack can move. */
export type PlayerTarget = 'Root' | 'Head' | 'LeftHand' | 'RightHand';
export const PLAYER_TARGETS: readonly PlayerTarget[] = ['Root', 'Head', 'LeftHand', 'RightHand'];

/** The properties of a note or wall, in the order of their numbers in assembly/beatmap/layout.ts. */
export const OBJECT_PROPERTIES: readonly string[] = [
  'offsetPosition',
  'offsetWorldRotation',
  'localRotation',
  'scale',
  'color',
  'dissolve',
  'dissolveArrow',
  'interactable',
  'definitePosition',
];

export const NO_ROTATION: readonly number[] = [0, 0, 0, 1];

export interface Track {
  readonly name: string;
  /** Its place among the tracks. */
  readonly index: number;
  /** By v3 property name. */
  readonly values: Map<string, Channel>;
  readonly paths: Map<string, Channel>;
  /** The nodes that everything on this track hangs under, one after another. */
  readonly parents: Channel;
}

/** Values for a transform, in metres and quaternions. `position` and `rotation` are in world space. */
export interface Transform {
  position?: readonly number[];
  localPosition?: readonly number[];
  rotation?: readonly number[];
  localRotation?: readonly number[];
  scale?: readonly number[];
}

/** The time from which a node is on some tracks. */
export interface Stint {
  start: number;
  /** Above the index of each parent that had been made by then, and below those of the later ones. */
  order: number;
  tracks: readonly Track[];
}

/** A transform that follows tracks: a parent, a part of the player, or a piece of the scenery. */
export interface TransformNode {
  role: 'parent' | 'player' | 'piece';
  /** Only the player has more than one. */
  stints: Stint[];
  start: Transform;
  /** v2's parents and player move as notes do: their rotation also swings their position. */
  swings: boolean;
  /** A parent's `worldPositionStays`. */
  keepsWorldPoses: boolean;
  /** The node that it hangs under while its tracks have no parent, or NONE. */
  home: number;
}

/** The pose that a map gives something before any track moves it. Local values win over those in world space. */
export interface StaticPose {
  /** In metres, in v2 too. */
  position?: number[];
  localPosition?: number[];
  /** Euler degrees. */
  rotation?: number[];
  localRotation?: number[];
  scale?: number[];
}

/** One InstantiatePrefab event of Vivify. */
export interface Prefab {
  /** The JSON path of the event. */
  path: string;
  asset: string;
  id?: string;
  beat: number;
  /** When an event destroys it, if one does. */
  endBeat?: number;
  tracks: string[];
  pose: StaticPose;
}

/** What the events of a difficulty do, apart from filling the channels of its tracks. */
export interface Timeline {
  /** The parents and the parts of the player, in the order in which they are made. */
  nodes: TransformNode[];
  /** Indices into `nodes`. Empty until an event names any part. */
  players: Map<PlayerTarget, number>;
  prefabs: Map<Prefab, TransformNode>;
  /** Those that have an id, until they are destroyed. */
  prefabsById: Map<string, Prefab>;
  /** A channel of indices into `fogTracks`. */
  fog: Channel;
  fogTracks: string[];
  /** By target, then by property. */
  vivify: Map<string, Map<string, Channel>>;
  /** The clock when the last event has played once. */
  end: number;
  /** The clock of the last event. */
  lastStart: number;
}

export interface Model {
  version: 2 | 3 | 4;
  tempo: Tempo;
  curves: CurveSource;
  tracks: ReadonlyMap<string, Track>;
  timeline: Timeline;
  past: Past;
  isMirrored: boolean;
  report: Report;
}
