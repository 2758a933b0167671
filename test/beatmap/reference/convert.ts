// Rewrites a v2 or v4 difficulty with the keys of v3, so that the reference has one format to read.

const RENAMED = { _position: 'offsetPosition', _rotation: 'offsetWorldRotation' };
const V2_ROTATIONS = [-60, -45, -30, -15, 15, 30, 45, 60];

function renamed(fields = {}, names = {}) {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [names[key] ?? key.slice(1), value]));
}

function customData(custom) {
  if (custom === undefined) return undefined;
  const converted = renamed(custom, { _position: 'coordinates', _rotation: 'worldRotation', _scale: 'size' });
  if (custom._interactable !== undefined) converted.uninteractable = !custom._interactable;
  if (custom._animation !== undefined) converted.animation = renamed(custom._animation, RENAMED);
  return converted;
}

/** On a track, `_position` and `_rotation` also move whatever is not a note or wall. */
function eventFields({ _type, _data }) {
  return { ...(_type === 'AssignPathAnimation' ? {} : renamed(_data)), ...renamed(_data, RENAMED) };
}

function fromV2(map) {
  const custom = map._customData ?? {};
  const events = (...types) => (map._events ?? []).filter((event) => types.includes(event._type));
  const place = (object) => ({ b: object._time, x: object._lineIndex, customData: customData(object._customData) });
  return {
    isV2: true,
    colorNotes: (map._notes ?? []).map((note) => ({
      ...place(note),
      ...{ y: note._lineLayer, c: note._type, d: note._cutDirection, isBomb: note._type === 3 },
    })),
    obstacles: (map._obstacles ?? []).map((wall) => {
      const [y, h] = wall._type === 1 ? [2, 3] : [0, 5];
      return { ...place(wall), y, h, w: wall._width, d: wall._duration, wallType: wall._type };
    }),
    bpmEvents: events(100).map((e) => ({ b: e._time, m: e._floatValue })),
    rotationEvents: events(14, 15).map((e) => ({ b: e._time, e: e._type - 14, r: V2_ROTATIONS[e._value] })),
    customData: {
      pointDefinitions: Object.fromEntries(
        (custom._pointDefinitions ?? []).toReversed().map((d) => [d._name, d._points]),
      ),
      customEvents: (custom._customEvents ?? []).map((e) => ({ b: e._time, t: e._type, d: eventFields(e) })),
      environment: (custom._environment ?? []).map((statement) => renamed(statement)),
    },
  };
}

function fromV4(map, audio) {
  const row = (table, index = 0) => map[`${table}Data`][index];
  const plain = (list) => (map[list] ?? []).map(({ b, r = 0, i }) => ({ ...row(list, i), b, yaw: r }));
  const head = ({ hb, tb, hr = 0 }, i) => ({ ...row('colorNotes', i), b: hb, tb, yaw: hr });
  return {
    colorNotes: plain('colorNotes'),
    bombNotes: plain('bombNotes'),
    obstacles: plain('obstacles'),
    sliders: (map.arcs ?? []).map((arc) => {
      const [{ x, y, d }, { m, tm, a }] = [row('colorNotes', arc.ti), row('arcs', arc.ai)];
      return { ...head(arc, arc.hi), tx: x, ty: y, tc: d, mu: m, tmu: tm, m: a };
    }),
    burstSliders: (map.chains ?? []).map((chain) => {
      const { tx, ty, c, s } = row('chains', chain.ci);
      return { ...head(chain, chain.i), tx, ty, sc: c, s };
    }),
    njsEvents: (map.njsEvents ?? []).map(({ b, i }) => ({ ...row('njsEvent', i), b })),
    bpmEvents: (audio?.bpmData ?? []).map(({ si, ei, sb, eb }) => ({
      b: sb,
      m: (60 * (eb - sb) * audio.songFrequency) / (ei - si),
    })),
  };
}

export function asV3(map, audio) {
  if (map.version === undefined) return fromV2(map);
  return map.version.startsWith('4') ? fromV4(map, audio) : map;
}
