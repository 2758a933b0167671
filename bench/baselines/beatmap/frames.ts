// Frames in pure JavaScript, by the kernel's method: an interval tree, a counting sort into groups, each track once a
// frame, curves sampled in blocks, and no work for what a group does not animate.
import type { BeatmapOptions } from 'kinevox/beatmap';
import * as layout from '../../../assembly/beatmap/layout.js';
import { JsCurves } from '../points.js';
import * as block from './compose.js';
import { type JsGroup, prepare } from './prepare.js';
import { blendRotations, blendValues, JsTracks } from './tracks.js';

// Copied to constants of this module, which the optimiser folds.
const { NONE, RUN_OBJECTS, BLOCK_REQUESTS, OFFSET_POSITION, WORLD_ROTATION, LOCAL_ROTATION, PROPERTY_COUNT } = layout;
const { COLOR, DEFINITE_POSITION, FLAG_ARCS, FLAG_LOOKS, FLAG_RUSHES, FLAG_WALLS } = layout;
const { blockPhases, sight } = block;
const { BRANCH_BYTES, BRANCH_COUNT, BRANCH_EARLIER, BRANCH_LATER, LEAF_BYTES, LEAF_GROUP, LEAF_RECORD } = layout;
const { BLOCK_OBJECTS, blockLives, blockSlots, pathStarts, requestCurves, requestTimes, requestValues, trackValues } =
  block;
/** By property. */
const WIDTHS = Int32Array.of(3, 4, 4, 3, 4, 1, 1, 1, 3);

const EYE_HEIGHT = 1.7;
const AT_HIT = Float32Array.of(0.5);

const spans = new Int32Array(64);
/** The group, the number of objects and the first request of each run of a block. */
const runs = new Int32Array(3 * BLOCK_OBJECTS);
/** By length, so that no block makes a view. */
const requestViews = Array.from({ length: requestCurves.length + 1 }, (_, length) => requestCurves.subarray(0, length));

export class JsFrames {
  readonly data: ReturnType<typeof prepare>;
  readonly curves: JsCurves;
  readonly tracks: JsTracks;
  readonly treeWords: Int32Array;
  readonly treeKeys: Float64Array;
  readonly groupCounts: Int32Array;
  readonly groupEnds: Int32Array;
  readonly liveGroups: Int32Array;
  readonly liveSlots: Int32Array;
  /** The index of the object of each instance of the last frame. */
  readonly objects: Uint32Array;
  liveGroupCount = 0;

  constructor(difficulty: object, options: BeatmapOptions) {
    this.data = prepare(difficulty, options);
    const { curves, channelCount, tree, groups, indices } = this.data;
    this.curves = new JsCurves(curves);
    this.tracks = new JsTracks(channelCount);
    this.treeWords = new Int32Array(tree);
    this.treeKeys = new Float64Array(tree);
    this.groupCounts = new Int32Array(groups.length);
    this.groupEnds = new Int32Array(groups.length);
    this.liveGroups = new Int32Array(groups.length + 1);
    this.liveSlots = new Int32Array(indices.length);
    this.objects = new Uint32Array(indices.length);
  }

  /** Returns the number of instances. */
  frame(beat: number, out: Float32Array): number {
    const clock = this.data.tempo.clockAt(beat);
    const total = this.sortByGroup(this.findSpans(clock));
    this.updateTracks(clock);
    const { groups, records } = this.data;
    const { liveGroups, groupEnds } = this;
    for (let next = 0, nextGroup = 0; next < total; ) {
      const blockStart = next;
      let runsEnd = 0;
      let requests = 0;
      while (next < total && next - blockStart < BLOCK_OBJECTS && requests < BLOCK_REQUESTS) {
        const group = liveGroups[nextGroup];
        const count = Math.min(groupEnds[group] - next, RUN_OBJECTS);
        runs[runsEnd++] = group;
        runs[runsEnd++] = count;
        runs[runsEnd++] = requests;
        requests = this.request(groups[group], next, next - blockStart, count, requests);
        next += count;
        if (next === groupEnds[group]) nextGroup++;
      }
      this.curves.sample(requestViews[requests], requestTimes, requestValues);
      for (let run = 0, first = 0; run < runsEnd; first += runs[run + 1], run += 3) {
        const group = groups[runs[run]];
        const count = runs[run + 1];
        const trackBits = this.loadTrackValues(group);
        const end = findPaths(group, runs[run + 2], count);
        if (group.flags & FLAG_LOOKS) prepareSight(group, end);
        block.composeMatrices(group, this.data, first, count, trackBits, out, 24 * (blockStart + first));
        block.composeLooks(records, first, count, trackBits, out, 24 * (blockStart + first));
      }
    }
    return total;
  }

  /** Fills `spans` with the live leaves of each branch, in words, and returns its end. */
  findSpans(clock: number): number {
    const { treeWords, treeKeys } = this;
    let end = 0;
    for (let branch = this.data.root; branch !== NONE; ) {
      const count = treeWords[(branch + BRANCH_COUNT) >> 2];
      const isEarly = clock < treeKeys[branch >> 3];
      let leaf = branch + BRANCH_BYTES + (isEarly ? 0 : count * LEAF_BYTES);
      spans[end++] = leaf >> 2;
      for (let left = count; left > 0; ) {
        const half = left >> 1;
        const key = treeKeys[(leaf + half * LEAF_BYTES) >> 3];
        const isLive = +(isEarly ? key <= clock : key < -clock);
        leaf += isLive * (half + 1) * LEAF_BYTES;
        left = (left - isLive) >> 1;
      }
      spans[end++] = leaf >> 2;
      branch = treeWords[(branch + (isEarly ? BRANCH_EARLIER : BRANCH_LATER)) >> 2];
    }
    return end;
  }

  sortByGroup(spansEnd: number): number {
    const { treeWords, groupCounts, groupEnds, liveGroups, liveSlots } = this;
    let groupCount = 0;
    for (let span = 0; span < spansEnd; span += 2) {
      for (let leaf = spans[span], end = spans[span + 1]; leaf < end; leaf += LEAF_BYTES >> 2) {
        const group = treeWords[leaf | (LEAF_GROUP >> 2)];
        liveGroups[groupCount] = group;
        groupCount = (groupCount + +(groupCounts[group]++ === 0)) | 0;
      }
    }
    let total = 0;
    for (let i = 0; i < groupCount; i++) {
      groupEnds[liveGroups[i]] = total;
      total += groupCounts[liveGroups[i]];
      groupCounts[liveGroups[i]] = 0;
    }
    for (let span = 0; span < spansEnd; span += 2) {
      for (let leaf = spans[span], end = spans[span + 1]; leaf < end; leaf += LEAF_BYTES >> 2) {
        liveSlots[groupEnds[treeWords[leaf | (LEAF_GROUP >> 2)]]++] = treeWords[leaf | (LEAF_RECORD >> 2)];
      }
    }
    this.liveGroupCount = groupCount;
    return total;
  }

  updateTracks(clock: number): void {
    const { tracks, liveGroups, liveGroupCount } = this;
    const { groups } = this.data;
    tracks.start(clock);
    for (let i = 0; i < liveGroupCount; i++) {
      const { values, paths, parent } = groups[liveGroups[i]];
      for (const channel of values) tracks.update(channel);
      for (const channel of paths) tracks.update(channel);
      if (parent === undefined) continue;
      tracks.update(parent.position);
      tracks.update(parent.rotation);
    }
    tracks.sample(this.curves);
  }

  /** `next` counts in the frame, and `first` in the block. Returns the new number of requests. */
  request(group: JsGroup, next: number, first: number, count: number, requests: number): number {
    const { liveSlots, objects } = this;
    const { lives, indices } = this.data;
    const { clock } = this.tracks;
    for (let i = 0; i < count; i++) {
      const slot = liveSlots[(next + i) | 0];
      blockSlots[(first + i) | 0] = slot;
      const life = (clock - lives[slot << 2]) * lives[(slot << 2) | 1];
      blockLives[(first + i) | 0] = life;
      blockPhases[(first + i) | 0] = 0.5 * (life + Math.abs(life));
      objects[(next + i) | 0] = indices[slot];
    }
    let end = requests;
    const clamped = clampedProperties(group);
    for (const { curve, previous, property } of group.paths) {
      if (curve === NONE) continue;
      const times = clamped & (1 << property) ? blockPhases : blockLives;
      end = requestCurve(curve, times, first, count, end);
      if (previous !== NONE) end = requestCurve(previous, times, first, count, end);
    }
    const { ownCurves, ownProperties, size, firstSlot } = group;
    for (let own = 0; own < ownProperties.length; own++, end += count) {
      const base = own * size - firstSlot;
      const times = clamped & (1 << ownProperties[own]) ? blockPhases : blockLives;
      for (let i = 0; i < count; i++) {
        requestCurves[(end + i) | 0] = ownCurves[(base + blockSlots[(first + i) | 0]) | 0];
        requestTimes[(end + i) | 0] = times[(first + i) | 0];
      }
    }
    if (!(group.flags & FLAG_LOOKS)) return end;
    // The tracks' position paths at the hit, once for the run.
    for (const { curve, previous, property } of group.paths) {
      if (curve === NONE || !isPosition(property)) continue;
      end = requestCurve(curve, AT_HIT, 0, 1, end);
      end = requestCurve(previous === NONE ? curve : previous, AT_HIT, 0, 1, end);
    }
    return end;
  }

  /** Returns a bit for each property that is set. */
  loadTrackValues(group: JsGroup): number {
    const { values } = this.tracks;
    for (let at = 0; at < 4 * PROPERTY_COUNT; at++) trackValues[at] = +(at >> 2 !== OFFSET_POSITION);
    let bits = 0;
    for (const { curve, property, slot } of group.values) {
      if (curve === NONE) continue;
      bits |= 1 << property;
      for (let lane = 0; lane < 4; lane++) trackValues[4 * property + lane] = values[slot + lane];
    }
    if (group.parent !== undefined) this.tracks.place(group.parent);
    return bits;
  }
}

function isPosition(property: number): boolean {
  return property === OFFSET_POSITION || property === DEFINITE_POSITION;
}

/** A bit for each property whose paths are sampled at 0 on the floor. */
function clampedProperties({ flags, paths, ownProperties }: JsGroup): number {
  if (!(flags & FLAG_RUSHES)) return flags & FLAG_ARCS ? -1 : 0;
  let isDefinite = ownProperties[ownProperties.length - 1] === DEFINITE_POSITION;
  for (const { property, curve } of paths) isDefinite ||= property === DEFINITE_POSITION && curve !== NONE;
  return (flags & FLAG_WALLS ? 0 : 1 << COLOR) | (1 << DEFINITE_POSITION) | (+isDefinite << OFFSET_POSITION);
}

/** Fills `sight`. The paths' samples at the hit start at `first`. */
function prepareSight({ paths, parent }: JsGroup, first: number): void {
  for (let axis = 0; axis < 3; axis++) {
    let at = first + axis;
    let sum = trackValues[4 * OFFSET_POSITION + axis];
    for (const { curve, previous, property, weight } of paths) {
      if (curve === NONE || !isPosition(property)) continue;
      sum += requestValues[at + 4] + (requestValues[at] - requestValues[at + 4]) * (previous === NONE ? 1 : weight);
      at += 8;
    }
    sight[axis] = sum;
    const matrix = parent?.matrix;
    sight[3 + axis] =
      matrix === undefined
        ? EYE_HEIGHT * +(axis === 1)
        : matrix[3 * axis + 1] * (EYE_HEIGHT - matrix[10]) -
          matrix[3 * axis] * matrix[9] -
          matrix[3 * axis + 2] * matrix[11];
  }
}

function requestCurve(curve: number, times: Float32Array, first: number, count: number, end: number): number {
  for (let i = 0; i < count; i++) {
    requestCurves[(end + i) | 0] = curve;
    requestTimes[(end + i) | 0] = times[(first + i) | 0];
  }
  return end + count;
}

/** Returns the end of the run's samples. */
function findPaths(group: JsGroup, firstRequest: number, count: number): number {
  for (let property = 0; property < PROPERTY_COUNT; property++) pathStarts[property] = -1;
  let next = 4 * firstRequest;
  for (const { curve, previous, property, weight } of group.paths) {
    if (curve === NONE) continue;
    const start = next;
    pathStarts[property] = start;
    next += 4 * count;
    if (previous === NONE) continue;
    if (property === WORLD_ROTATION || property === LOCAL_ROTATION) blendRotations(next, start, count, weight);
    else blendValues(next, start, count, WIDTHS[property], weight);
    next += 4 * count;
  }
  for (const property of group.ownProperties) {
    pathStarts[property] = next;
    next += 4 * count;
  }
  return next;
}
