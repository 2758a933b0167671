// The events that put a parent, the player or the fog on a track.
import { NONE } from '../../../assembly/beatmap/layout.js';
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { Site } from '../format/difficulty.js';
import { formatPath } from '../format/values.js';
import { channelEvent, instantly } from '../timing/channel.js';
import type { EventReader } from './event-reader.js';
import { PLAYER_TARGETS, type Timeline, type Track, type TransformNode } from './model.js';
import type { Reader } from './reader.js';
import { readStaticPose, startOf } from './static-pose.js';

export const MAX_PARENT_DEPTH = 1000;

/** Where a list would do for other events, these take one name. */
function findOneTrack(reader: Reader, site: Site, v3Key: string): Track | undefined {
  const key = reader.difficulty.key(v3Key);
  if (!Array.isArray(site.data[key])) return reader.findTracks(site, key)[0];
  reader.report.badValue([...site.path, key], 'one name', site.data[key]);
  return undefined;
}

const trackOf = (parent: TransformNode) => parent.stints[0].tracks[0];

/** `track` and the tracks of the nodes above it, as they stand while the events are played. */
function ancestorsOf(track: Track, nodes: readonly TransformNode[], site: Site): Set<Track> {
  const ancestors = new Set([track]);
  for (let parent = track.parents.at(-1); parent !== undefined; parent = trackOf(nodes[parent.curve]).parents.at(-1)) {
    if (ancestors.add(trackOf(nodes[parent.curve])).size > MAX_PARENT_DEPTH) {
      const path = formatPath(site.path);
      throw new KinevoxError('too-deep', `${path} nests parents more than ${MAX_PARENT_DEPTH} deep`, { path });
    }
  }
  return ancestors;
}

export const readParentEvent: EventReader = ({ reader, tempo, timeline, isMirrored }, { fields }, beat) => {
  const { difficulty, report } = reader;
  const errors = report.errorCount;
  const childrenKey = difficulty.key('childrenTracks');
  const childrenPath = [...fields.path, childrenKey];
  const track = findOneTrack(reader, fields, 'parentTrack');
  const children = reader.findTracks(fields, childrenKey);
  const swings = difficulty.version === 2;
  // Noodle does not mirror a start pose in v2.
  const start = startOf(readStaticPose(reader, fields), isMirrored && !swings);
  const keepsWorldPoses = reader.fields.boolean(fields, difficulty.key('worldPositionStays')) === true;
  if (track !== undefined && children.includes(track)) {
    report.error(
      'parent-cycle',
      childrenPath,
      `The track ${describe(track.name)} is its own child; the game discards the event`,
    );
  }
  if (track === undefined || report.errorCount > errors) return undefined;
  return () => {
    const node = timeline.nodes.length;
    const stints = [{ start: tempo.clockAt(beat), order: node, tracks: [track] }];
    timeline.nodes.push({ role: 'parent', stints, start, swings, keepsWorldPoses, home: NONE });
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

/** The head and the hands hang under the root. All four are there from the start, on no track. */
function addPlayer({ nodes, players }: Timeline, swings: boolean): void {
  for (const target of PLAYER_TARGETS) {
    const stints = [{ start: -Infinity, order: NONE, tracks: [] }];
    const home = players.get('Root') ?? NONE;
    players.set(target, nodes.push({ role: 'player', stints, start: {}, swings, keepsWorldPoses: false, home }) - 1);
  }
}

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
    if (timeline.players.size === 0) addPlayer(timeline, difficulty.version === 2);
    const { stints } = timeline.nodes[timeline.players.get(target) as number];
    stints.push({ start: tempo.clockAt(beat), order: timeline.nodes.length - 0.5, tracks: [track] });
  };
};

export const readFogEvent: EventReader = ({ reader, tempo, timeline }, event, beat) => {
  const { fields } = event;
  if (reader.difficulty.version !== 2) {
    const message = 'The game ignores AssignFogTrack in v3, where AnimateComponent moves the fog';
    reader.report.warn('unknown-event', [...event.path, 't'], message, 'AnimateComponent');
    return undefined;
  }
  const track = findOneTrack(reader, fields, 'track');
  if (track === undefined) return undefined;
  return () => timeline.fog.push(channelEvent(instantly(tempo.clockAt(beat)), timeline.fogTracks.push(track.name) - 1));
};
