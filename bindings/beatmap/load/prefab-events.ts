// Vivify's events that make and destroy prefabs.
import { formatPath } from '../format/values.js';
import type { EventReader } from './event-reader.js';
import type { Prefab } from './model.js';
import { pieceNode, readStaticPose, startOf } from './static-pose.js';

export const readPrefabEvent: EventReader = ({ reader, tempo, timeline, isMirrored }, event, beat) => {
  const { difficulty, fields, report } = reader;
  if (difficulty.version === 2) return undefined;
  const errors = report.errorCount;
  const { asset, id } = event.fields.data;
  const names = fields.names(event.fields, 'track');
  const pose = readStaticPose(reader, event.fields);
  if (typeof asset !== 'string') report.badValue([...event.fields.path, 'asset'], 'the path of a prefab', asset);
  if (typeof asset !== 'string' || report.errorCount > errors) return undefined;
  return () => {
    const prefab: Prefab = { path: formatPath(event.path), asset, beat, tracks: names, pose };
    if (typeof id === 'string') {
      prefab.id = id;
      timeline.prefabsById.set(id, prefab);
    }
    const tracks = names.map((name) => reader.declareTrack(name));
    const since = { start: tempo.clockAt(beat), order: timeline.nodes.length - 0.5 };
    timeline.prefabs.set(prefab, pieceNode(tracks, startOf(pose, isMirrored), since));
  };
};

/** Its ids may also name cameras and textures, which are passed over. */
export const readDestroyEvent: EventReader = ({ reader, timeline }, { fields }, beat) => {
  const ids = reader.fields.names(fields, 'id');
  return () => {
    for (const id of ids) {
      const prefab = timeline.prefabsById.get(id);
      if (prefab !== undefined) prefab.endBeat = beat;
      timeline.prefabsById.delete(id);
    }
  };
};
