// Rewrites a v2 difficulty with the keys of v3, so that the reference has one format to read.

const RENAMED = { _position: 'offsetPosition', _rotation: 'offsetWorldRotation' };

function renamed(fields = {}, names = {}) {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [names[key] ?? key.slice(1), value]));
}

function customData(custom = {}) {
  const converted = renamed(custom, { _position: 'coordinates', _rotation: 'worldRotation', _scale: 'size' });
  return {
    ...converted,
    uninteractable: custom._interactable === false,
    animation: renamed(custom._animation, RENAMED),
  };
}

export function asV3(map) {
  if (map.version !== undefined) return map;
  const custom = map._customData ?? {};
  const place = (object) => ({ b: object._time, x: object._lineIndex, customData: customData(object._customData) });
  return {
    isV2: true,
    colorNotes: (map._notes ?? []).map((note) => {
      const angle = note._customData?._cutDirection;
      const d = angle === undefined || note._cutDirection === 8 ? note._cutDirection : 1;
      return { ...place(note), y: note._lineLayer, c: note._type, d, a: angle, isBomb: note._type === 3 };
    }),
    obstacles: (map._obstacles ?? []).map((wall) => {
      const [y, h] = wall._type === 1 ? [2, 3] : [0, 5];
      return { ...place(wall), y, h, w: wall._width, d: wall._duration };
    }),
    bpmEvents: (map._events ?? []).filter((e) => e._type === 100).map((e) => ({ b: e._time, m: e._floatValue })),
    customData: {
      pointDefinitions: Object.fromEntries(
        (custom._pointDefinitions ?? []).toReversed().map((d) => [d._name, d._points]),
      ),
      customEvents: (custom._customEvents ?? []).map((e) => ({ b: e._time, t: e._type, d: renamed(e._data, RENAMED) })),
    },
  };
}
