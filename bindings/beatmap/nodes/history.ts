// A transform in the game keeps whatever was written to it last. Playing through the moments at which that matters
// cuts each node's time into spans, within which its pose is a function of the clock again.
import { METRES_PER_LANE, NONE } from '../../../assembly/beatmap/layout.js';
import { multiplyQuaternions, rotated } from '../../points/rotation.js';
import { type Model, NO_ROTATION, type Track, type TransformNode } from '../load/model.js';
import { type Channel, eventAt, justBefore } from '../timing/channel.js';
import { lastAtOrBefore } from '../timing/search.js';
import { type Frame, frameOf, kept, type LocalPose, REST_POSE, written } from './poses.js';
import { changesOf, isChanging, mirrored, parentsOf, startsAt, transformAt } from './tracks.js';

/** Spans beyond each node's first. Real maps have a few hundred. Further nodes only follow their tracks. */
const MAX_SPANS = 500_000;

export interface Span {
  start: number;
  /** Those that write to the node. */
  tracks: readonly Track[];
  /** Whether they write values in world space in every frame. Else the node rides along with its parent. */
  isWriting: boolean;
  /** What they do not write. */
  pose: LocalPose;
}

export interface NodeHistory {
  readonly node: TransformNode;
  readonly parents: Channel;
  readonly spans: Span[];
  /** The clocks at which spans start. */
  readonly moments: number[];
  /** Whether it has spans for the starts and ends of events. Else its tracks might as well write all the time. */
  readonly followsWrites: boolean;
  /** The frame that was asked for last. */
  known?: { clock: number; frame: Frame };
}

const startOf = (item: { start: number }) => item.start;

export class Histories {
  /** Metres for a track's unit of position. */
  readonly unit: number;
  readonly #model: Model;
  /** Of the nodes of the timeline, which alone can be parents. */
  readonly #shared: NodeHistory[];
  #spanCount = 0;

  constructor(model: Model) {
    const { nodes } = model.timeline;
    this.#model = model;
    this.unit = model.version === 2 ? METRES_PER_LANE : 1;
    // A parent whose children have all been taken over has no further use.
    const uses = nodes.map(({ role }) => (role === 'parent' ? -Infinity : Infinity));
    for (const { parents } of model.tracks.values()) {
      for (const [index, { curve }] of parents.entries())
        uses[curve] = Math.max(uses[curve], parents[index + 1]?.start ?? Infinity);
    }
    this.#shared = nodes.map((node, index) => this.#begin(node, uses[index]));
    // In order of time, since a node can hang under one that later hangs under it.
    const moments = this.#shared.flatMap((history) => history.moments.map((clock) => ({ history, clock })));
    for (const { history, clock } of moments.sort((a, b) => a.clock - b.clock || 0)) this.#advance(history, clock);
  }

  /** Of a node of the timeline, by its index, or of a piece. */
  of(node: number | TransformNode): NodeHistory {
    if (typeof node === 'number') return this.#shared[node];
    const history = this.#begin(node, Infinity);
    this.#advance(history, Infinity);
    return history;
  }

  #begin(node: TransformNode, until: number): NodeHistory {
    const { stints, swings } = node;
    const parents = parentsOf(node);
    const tracks = stints.flatMap((stint) => stint.tracks);
    const hasParents = parents.length > 0 || node.home !== NONE;
    const readsWorld = tracks.some(({ values }) => values.has('position') || values.has('rotation'));
    const followsWrites = !swings && ((hasParents && readsWorld) || stints.length > 2);
    const plain = [...new Set(stints.map(startOf))];
    if (!swings && this.#spanCount <= MAX_SPANS) {
      const later = this.#changesOf(node, parents, followsWrites).filter((clock) => clock > plain[0] && clock < until);
      const moments = [...Float64Array.from(new Set([...plain, ...later])).sort()];
      this.#spanCount += moments.length - plain.length;
      if (this.#spanCount <= MAX_SPANS) return { node, parents, spans: [], moments, followsWrites };
      this.#warn();
    }
    return { node, parents, spans: [], moments: plain, followsWrites: false };
  }

  /** The clocks at which a parent or a track changes what the node keeps. */
  #changesOf({ stints }: TransformNode, parents: Channel, followsWrites: boolean): number[] {
    const { timeline, curves } = this.#model;
    const clocks = parents.filter(({ curve }) => followsWrites || timeline.nodes[curve]?.keepsWorldPoses).map(startOf);
    for (const [index, stint] of stints.entries()) {
      const end = stints[index + 1]?.start ?? Infinity;
      for (const track of stint.tracks) {
        for (const clock of changesOf(track, followsWrites, curves.definitions)) {
          if (clock > stint.start && clock < end) clocks.push(clock);
        }
      }
    }
    return clocks;
  }

  /** Frames and scenery each have their histories, and one warning does for both. */
  #warn(): void {
    const { report } = this.#model;
    if (report.diagnostics.at(-1)?.code === 'poses-not-kept') return;
    const message = 'Transforms keep a pose too often; here some only follow the present values of their tracks';
    report.warn('poses-not-kept', '', message);
  }

  #advance(history: NodeHistory, clock: number): void {
    const { moments, spans } = history;
    while (spans.length < moments.length && moments[spans.length] <= clock) {
      spans.push(this.#nextSpan(history, moments[spans.length]));
    }
  }

  #nextSpan(history: NodeHistory, clock: number): Span {
    const { node, spans, followsWrites } = history;
    const { nodes } = this.#model.timeline;
    const stint = node.stints[lastAtOrBefore(node.stints, startOf, clock)];
    if (node.swings) {
      const {
        position = REST_POSE.position,
        rotation = NO_ROTATION,
        localRotation = NO_ROTATION,
        scale = REST_POSE.scale,
      } = node.start;
      // Noodle folds the start rotation into the local one as well, so it acts twice.
      const pose = { position, rotation: multiplyQuaternions(rotation, localRotation), scale };
      return { start: clock, tracks: stint.tracks, isWriting: true, pose };
    }

    const last = spans.at(-1);
    // An event's end can miss another's start by a rounding error.
    const before = Math.max(justBefore(clock), last?.start ?? -Infinity);
    const parentIndex = parentAt(history, clock);
    const oldIndex = last === undefined ? NONE : parentAt(history, before);
    const isKept = parentIndex !== oldIndex && parentIndex !== NONE && nodes[parentIndex].keepsWorldPoses;
    // Most nodes have only local values, and need not know where their parents are.
    const needsFrames =
      followsWrites || isKept || node.start.position !== undefined || node.start.rotation !== undefined;
    const parent = needsFrames ? this.#frameAt(parentIndex, clock) : undefined;
    const oldParent = needsFrames ? this.#frameAt(oldIndex, before) : undefined;

    // A parent gets its start pose after it has joined its track, and anything else before.
    let pose = node.role === 'parent' ? REST_POSE : written(REST_POSE, node.start, undefined);
    if (last !== undefined) pose = this.#poseAt(history, last, before, oldParent);
    if (isKept)
      pose = kept(frameOf(pose, oldParent), stint.order < parentIndex ? this.#bareFrame(parentIndex) : parent);
    if (last === undefined && node.role === 'parent') pose = written(pose, node.start, parent);

    // The player keeps its pose on a new track until something there changes.
    const isMoving = followsWrites && isChanging(stint.tracks, clock, this.#model.curves.definitions);
    const isWaiting =
      followsWrites && stint !== node.stints[1] && node.role === 'player' && last?.tracks !== stint.tracks;
    const isWoken = isMoving || parentIndex !== oldIndex || stint.tracks.some((track) => startsAt(track, clock));
    const span = { start: clock, tracks: isWaiting && !isWoken ? [] : stint.tracks, isWriting: true, pose };
    return followsWrites ? { ...span, isWriting: isMoving, pose: this.#poseAt(history, span, clock, parent) } : span;
  }

  #poseAt(
    { node }: NodeHistory,
    { tracks, isWriting, pose }: Span,
    clock: number,
    parent: Frame | undefined,
  ): LocalPose {
    const { past, isMirrored } = this.#model;
    const plain = transformAt(tracks, this.unit, clock, past.at(clock));
    const values = isMirrored ? mirrored(plain) : plain;
    if (!node.swings)
      return written(pose, isWriting ? values : { ...values, position: undefined, rotation: undefined }, parent);
    const swing = multiplyQuaternions(node.start.rotation ?? NO_ROTATION, values.rotation ?? NO_ROTATION);
    return {
      position: rotated(
        swing,
        pose.position.map((value, axis) => value + (values.position?.[axis] ?? 0)),
      ),
      rotation: multiplyQuaternions(swing, multiplyQuaternions(pose.rotation, values.localRotation ?? NO_ROTATION)),
      scale: pose.scale.map((value, axis) => value * (node.role === 'parent' ? (values.scale?.[axis] ?? 1) : 1)),
    };
  }

  /** A parent as it takes its first children: on its track, but before its start pose. */
  #bareFrame(index: number): Frame {
    const history = this.#shared[index];
    const { start } = history.node.stints[0];
    const aboveIndex = parentAt(history, start);
    const above = this.#frameAt(aboveIndex, start);
    const isKept = aboveIndex !== NONE && aboveIndex < index && this.#shared[aboveIndex].node.keepsWorldPoses;
    return frameOf(isKept ? kept(frameOf(REST_POSE, undefined), above) : REST_POSE, above);
  }

  /** Without recursion, since nothing limits a chain of parents that is built from below. */
  #frameAt(index: number, clock: number): Frame | undefined {
    const chain: NodeHistory[] = [];
    let next = index;
    for (; next !== NONE && this.#shared[next].known?.clock !== clock; next = parentAt(this.#shared[next], clock)) {
      chain.push(this.#shared[next]);
    }
    return chain.reduceRight((parent, history) => {
      this.#advance(history, clock);
      const span = history.spans[Math.max(lastAtOrBefore(history.spans, startOf, clock), 0)];
      history.known = { clock, frame: frameOf(this.#poseAt(history, span, clock, parent), parent) };
      return history.known.frame;
    }, this.#shared[next]?.known?.frame);
  }
}

function parentAt({ node, parents }: NodeHistory, clock: number): number {
  return eventAt(parents, clock)?.curve ?? node.home;
}
