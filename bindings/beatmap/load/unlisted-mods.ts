// The game runs a mod only if Info.dat lists it. Its data is still read and checked, and then kept from the objects.
import { COLOR, NONE } from '../../../assembly/beatmap/layout.js';
import type { TrackList } from '../flight/bodies.js';
import type { Channel } from '../timing/channel.js';
import { CustomData } from './custom-data.js';
import type { MapSettings } from './map-options.js';
import type { Track } from './model.js';

type Mods = Pick<MapSettings, 'runsNoodle' | 'runsChroma'>;

/** Of an object's custom data, the colour is Chroma's, and all else but the tracks is Noodle's. */
export function restrictCustomData(custom: CustomData, { runsNoodle, runsChroma }: Mods): void {
  if (runsNoodle && runsChroma) return;
  const { color, ownCurves } = custom;
  if (!runsNoodle) Object.assign(custom, new CustomData(custom.list));
  custom.color = runsChroma ? color : undefined;
  custom.ownCurves = ownCurves?.map((curve, property) =>
    (property === COLOR ? runsChroma : runsNoodle) ? curve : NONE,
  );
}

/** Gives the objects on `list` copies of their tracks that hold only what acts on them. Call it after the events. */
export function restrictTracks(list: TrackList, { runsNoodle, runsChroma }: Mods): void {
  if (runsNoodle && runsChroma) return;
  const acting = (channels: Map<string, Channel>) =>
    new Map([...channels].filter(([name]) => (name === 'color' ? runsChroma : runsNoodle)));
  const restricted = (track: Track) => ({ ...track, values: acting(track.values), paths: acting(track.paths) });
  list.tracks = list.tracks.map(restricted);
}
