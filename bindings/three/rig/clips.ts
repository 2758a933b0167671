// Turns AnimationClips into a rig's clips.
import {
  AdditiveAnimationBlendMode,
  type AnimationClip,
  InterpolateDiscrete,
  InterpolateLinear,
  InterpolateSmooth,
  type KeyframeTrack,
} from 'three';
import type { Clip, Keyframes, RigChannel } from '../../animation/index.js';
import { describe, mustBe } from '../../core/arguments.js';
import { fitSpline } from './fit-spline.js';
import type { Hierarchy } from './hierarchy.js';
import { mixerSampler } from './mixer-sampler.js';
import { isGltfSpline, type Target, targetOf } from './targets.js';

/** Quantised keys are nearer to unit length than this. */
const UNIT_TOLERANCE = 0.02;
/** A shorter quaternion is no rotation at all. */
const MIN_LENGTH = 1e-3;

type Report = (track: KeyframeTrack, what: string) => void;

/** The track's own keys, if glTF interpolates them as three.js does. */
function plainKeyframes({ track, property, path, part }: Target): Keyframes | undefined {
  if (property === 'rotation' || (part !== undefined && path !== 'weights')) return undefined;
  if ((property === 'quaternion') !== (track.ValueTypeName === 'quaternion')) return undefined;
  const keys = { times: new Float32Array(track.times), values: new Float32Array(track.values) };
  if (isGltfSpline(track)) return { ...keys, interpolation: 'CUBICSPLINE' };
  if (track.getInterpolation() === InterpolateDiscrete) return { ...keys, interpolation: 'STEP' };
  return track.getInterpolation() === InterpolateLinear ? keys : undefined;
}

function fittedKeyframes(targets: Target[], clip: AnimationClip, index: number | undefined): Keyframes {
  const sample = mixerSampler(targets, clip);
  const corners = [...new Set(targets.flatMap(({ track }) => Array.from(track.times, Math.fround)))];
  return fitSpline(
    index === undefined ? sample : (time) => [sample(time)[index]],
    corners.sort((a, b) => a - b),
  );
}

function quaternionLengths({ times, values, interpolation }: Keyframes): Float32Array {
  return times.map((_, key) => {
    const at = 4 * (interpolation === 'CUBICSPLINE' ? 3 * key + 1 : key);
    return Math.sqrt(values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2 + values[at + 3] ** 2);
  });
}

/** `targets` animate the same numbers. */
function channelOf(targets: Target[], clip: AnimationClip, report: Report): RigChannel | undefined {
  const [{ track, node, path, part }] = targets;
  const index = path === 'weights' && part ? Number(part) : undefined;
  const keyframes = (targets.length === 1 && plainKeyframes(targets[0])) || fittedKeyframes(targets, clip, index);
  const lengths = path === 'rotation' ? quaternionLengths(keyframes) : [];
  if (!keyframes.values.every(Number.isFinite) || lengths.some((length) => length < MIN_LENGTH)) {
    report(track, 'is left out: it reaches a value that is not finite, or a quaternion of zeros');
    return undefined;
  }
  if (lengths.some((length) => Math.abs(length - 1) > UNIT_TOLERANCE)) {
    report(track, 'has quaternions that are not of unit length: they turn the node, and in three.js also distort it');
  }
  for (const target of targets) {
    if (target.track.getInterpolation() === InterpolateSmooth && target.track.times.length > 1) {
      report(target.track, 'is smooth: it plays as in a loop, and a mixer eases the first start and the last end');
    }
    if (target.property === 'rotation' && clip.blendMode === AdditiveAnimationBlendMode) {
      report(target.track, 'adds Euler angles: it plays as the turn that they make from the rest pose');
    }
  }
  return { node, path, ...(index === undefined ? {} : { index }), ...keyframes };
}

function groupBy(targets: Target[], keyOf: (target: Target) => string): Target[][] {
  const groups = new Map<string, Target[]>();
  for (const target of targets) {
    const group = groups.get(keyOf(target));
    if (group) group.push(target);
    else groups.set(keyOf(target), [target]);
  }
  return [...groups.values()];
}

/**
 * A mixer blends tracks of one name. Where tracks of different names set the same number, it shows whichever changed
 * last, which no function of time can match. `targets` are those of one property.
 */
function withoutRivals(targets: Target[], report: Report): Target[] {
  const overlap = (a: Target, b: Target) => a.property !== b.property || !a.part || !b.part || a.part === b.part;
  return targets.filter((target, i) => {
    const rival = targets.find(
      (other, at) => at > i && other.track.name !== target.track.name && overlap(target, other),
    );
    if (rival) report(target.track, `is left out: ${JSON.stringify(rival.track.name)} sets the same numbers`);
    return rival === undefined;
  });
}

function readClip(clip: AnimationClip, hierarchy: Hierarchy, report: Report): Clip {
  const targets = clip.tracks.flatMap((track) => {
    const target = targetOf(track, hierarchy);
    if (typeof target !== 'string') return target;
    report(track, `is left out: ${target}`);
    return [];
  });
  // A channel is a whole property, or one morph weight.
  const channels = groupBy(targets, ({ node, path }) => `${node} ${path}`)
    .flatMap((group) => groupBy(withoutRivals(group, report), ({ path, part }) => (path === 'weights' && part) || ''))
    .flatMap((group) => channelOf(group, clip, report) ?? []);
  return { channels, duration: clip.duration, additive: clip.blendMode === AdditiveAnimationBlendMode };
}

export function readClips(
  clips: readonly AnimationClip[],
  hierarchy: Hierarchy,
  warn: (message: string) => void,
): Clip[] {
  if (!Array.isArray(clips)) throw new TypeError(mustBe('clips', 'an array of AnimationClips', clips));
  // The clips of a library have the same tracks, so each fault is told once.
  const told = new Set<string>();
  return clips.map((clip, i) => {
    if (!Array.isArray(clip?.tracks)) throw new TypeError(mustBe(`clips[${i}]`, 'an AnimationClip', clip));
    return readClip(clip, hierarchy, ({ name }, what) => {
      if (!told.has(`${name} ${what}`))
        warn(`kinevox: the track ${JSON.stringify(name)} of the clip ${describe(clip.name)} ${what}`);
      told.add(`${name} ${what}`);
    });
  });
}
