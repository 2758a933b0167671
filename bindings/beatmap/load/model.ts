// A difficulty after loading: all that evaluation needs, and none of the JSON.
import type { Channel, CurveSource } from '../timing/channel.js';
import type { Tempo } from '../timing/tempo.js';

/** A note, bomb or wall of a difficulty. */
export interface BeatmapObject {
  type: 'note' | 'bomb' | 'wall';
  beat: number;
  /** In beats; 0 for notes and bombs. */
  duration: number;
  tracks: string[];
  /** Its JSON path, such as `customData.fakeObstacles[12]`. */
  path: string;
  /** Whether it is left out of the score. */
  fake: boolean;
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

/** A transform that follows a track: a parent, or a part of the player. Rotations are quaternions. */
export interface TransformNode {
  track: Track;
  position: readonly number[];
  rotation: readonly number[];
  localRotation: readonly number[];
  scale: readonly number[];
  /** The v2 player keeps its size. */
  followsScale: boolean;
}

/** What a frame needs of one object. The fields are those of a record in assembly/beatmap/layout.ts. */
export interface Body {
  /** Its place in `objects`. */
  index: number;
  /** It is live from `spawn` up to, but not at, `end`. */
  spawn: number;
  end: number;
  tracks: readonly Track[];
  /** A curve or NONE for each of OBJECT_PROPERTIES. */
  ownCurves: readonly number[];
  worldRotation: readonly number[];
  localRotation: readonly number[];
  shape: readonly number[];
  flight: readonly number[];
  color: readonly number[];
  depth: number;
  interactable: number;
  kind: number;
}

/** What the events of a difficulty do, apart from filling the channels of its tracks. */
export interface Timeline {
  /** In the order in which they are made. */
  nodes: TransformNode[];
  /** Channels of nodes. */
  players: Map<PlayerTarget, Channel>;
  /** A channel of indices into `fogTracks`. */
  fog: Channel;
  fogTracks: string[];
  /** By target, then by property. */
  vivify: Map<string, Map<string, Channel>>;
  /** The clock when the last event has played once. */
  end: number;
}

export interface Model {
  version: 2 | 3 | 4;
  tempo: Tempo;
  curves: CurveSource;
  tracks: ReadonlyMap<string, Track>;
  timeline: Timeline;
}
