// The events that put a parent, the player or the fog on a track.
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { multiplyQuaternions } from '../../points/rotation.js';
import type { Site } from '../format/difficulty.js';
import { formatPath } from '../format/values.js';
import { channelEvent, channelOf, instantly } from '../timing/channel.js';
import type { EventReader } from './event-reader.js';
import { NO_ROTATION, PLAYER_TARGETS, type Track, type TransformNode } from './model.js';
import type { Reader } from './reader.js';

export const MAX_PARENT_DEPTH = 1000;

type Pose = Pick<TransformNode, 'position' | 'rotation' | 'localRotation' | 'scale'>;

const REST_POSE: Pose = { position: [0, 0, 0], rotation: NO_ROTATION, localRotation: NO_ROTATION, scale: [1, 1, 1] };

/** Where a list would do for other events, these take one name. */
function findOneTrack(reader: Reader, site: Site, v3Key: string): Track | undefined {
  const key = reader.difficulty.key(v3Key);
  if (!Array.isArray(site.data[key])) return reader.findTracks(site, key)[0];
  reader.report.badValue([...site.path, key], 'one name', site.data[key]);
  return undefined;
}

function readStartPose({ difficulty, fields }: Reader, site: Site): Pose {
  const position = fields.vector(site, difficulty.key('position')) ?? REST_POSE.position;
  const rotation = fields.rotation(site, difficulty.key('rotation')) ?? NO_ROTATION;
  const localRotation = fields.rotation(site, difficulty.key('localRotation'));
  const scale = fields.vector(site, difficulty.key('scale')) ?? REST_POSE.scale;
  if (difficulty.version === 2) {
    // Noodle folds the start rotation into the local one as well, so it acts twice.
    return { position, rotation, localRotation: multiplyQuaternions(rotation, localRotation ?? NO_ROTATION), scale };
  }
  const localPosition = fields.vector(site, 'localPosition');
  return {
    position: localPosition ?? position,
    rotation: NO_ROTATION,
    localRotation: localRotation ?? rotation,
    scale,
  };
}

/** `track` and the tracks of the nodes above it, as they stand while the events are played. */
function ancestorsOf(track: Track, nodes: readonly TransformNode[], site: Site): Set<Track> {
  const ancestors = new Set([track]);
  for (let parent = track.parents.at(-1); parent !== undefined; parent = nodes[parent.curve].track.parents.at(-1)) {
    if (ancestors.add(nodes[parent.curve].track).size > MAX_PARENT_DEPTH) {
      const path = formatPath(site.path);
      throw new KinevoxError('too-deep', `${path} nests parents more than ${MAX_PARENT_DEPTH} deep`, { path });
    }
  }
  return ancestors;
}

export const readParentEvent: EventReader = ({ reader, tempo, timeline }, { fields }, beat) => {
  const { difficulty, report } = reader;
  const errors = report.errorCount;
  const childrenKey = difficulty.key('childrenTracks');
  const childrenPath = [...fields.path, childrenKey];
  const track = findOneTrack(reader, fields, 'parentTrack');
  const children = reader.findTracks(fields, childrenKey);
  const pose = readStartPose(reader, fields);
  if (track !== undefined && children.includes(track)) {
    report.error(
      'parent-cycle',
      childrenPath,
      `The track ${describe(track.name)} is its own child; the game discards the event`,
    );
  }
  if (track === undefined || report.errorCount > errors) return undefined;
  return () => {
    const node = timeline.nodes.push({ ...pose, track, followsScale: true }) - 1;
    const ancestors = ancestorsOf(track, timeline.nodes, fields);
    for (const child of children) {
      if (!ancestors.has(child)) child.parents.push(channelEvent(instantly(tempo.clockAt(beat)), node));
      else
        report.error(
          'parent-cycle',
          childrenPath,
          `The track ${describe(child.name)} is already above this parent; the game leaves it there`,
        );
    }
  };
};

export const readPlayerEvent: EventReader = ({ reader, tempo, timeline }, { fields }, beat) => {
  const { difficulty, report } = reader;
  const track = findOneTrack(reader, fields, 'track');
  const key = difficulty.key('target');
  const written = fields.data[key] ?? 'Root';
  const target = PLAYER_TARGETS.find((name) => name === written);
  if (target === undefined) {
    const message = `Expected one of ${PLAYER_TARGETS.join(', ')}, got ${describe(written)}; the game discards the event`;
    report.error('unknown-target', [...fields.path, key], message, report.suggest(written, PLAYER_TARGETS));
  }
  if (track === undefined || target === undefined) return undefined;
  return () => {
    const node = timeline.nodes.push({ ...REST_POSE, track, followsScale: difficulty.version === 3 }) - 1;
    channelOf(timeline.players, target).push(channelEvent(instantly(tempo.clockAt(beat)), node));
  };
};

export const readFogEvent: EventReader = ({ reader, tempo, timeline }, { fields }, beat) => {
  const track = findOneTrack(reader, fields, 'track');
  if (track === undefined) return undefined;
  return () => timeline.fog.push(channelEvent(instantly(tempo.clockAt(beat)), timeline.fogTracks.push(track.name) - 1));
};
