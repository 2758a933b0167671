// The objects of a difficulty with all about them that does not change, in metres, seconds and degrees.
import { clamp, plus, scaled } from './maths.js';

const CUT_DEGREES = [180, 0, -90, 90, -135, 135, -45, 45, 0];
const MIRRORED_CUTS = [0, 1, 3, 2, 5, 4, 7, 6, 8];
const NOODLE_FIELDS =
  /^(?!color$)(track|animation|.*Rotation|.*nteractable|coordinates|scale|size|noteJump.*|cutDirection|flip|disableNote.*)$/;

export const X = (column) => 0.6 * (column - 1.5);
export const floorOf = (layer) => 0.25 + 0.6 * layer;
const pointing = (degrees) => [Math.sin((degrees * Math.PI) / 180), -Math.cos((degrees * Math.PI) / 180)];
const angleOf = ([x, y]) => (Math.atan2(x, -y) * 180) / Math.PI;
const lanesOf = (n) => (n >= 1000 ? (n - 1000) / 1000 : n <= -1000 ? (n + 1000) / 1000 : n);
const layerOf = (n) => (Math.abs(n) >= 1000 ? (n - 1000) / 1000 : n);

/** Without requirements, as the random maps and the corpus are loaded. */
export function listObjects(map, tracks, { placement, leftHanded, playerHeight = 1.8 }) {
  const custom = map.customData ?? {};
  const entries = (type, list = []) =>
    list.map(({ customData: data = {}, b = 0, isBomb, ...fields }) => ({
      type: isBomb ? 'bomb' : type,
      b,
      fields,
      data,
    }));
  const grounded = [
    ...[entries('note', map.colorNotes), entries('bomb', map.bombNotes), entries('wall', map.obstacles)],
    ...[
      entries('note', custom.fakeColorNotes),
      entries('bomb', custom.fakeBombNotes),
      entries('wall', custom.fakeObstacles),
    ],
  ].flat();
  const sliders = [
    entries('arc', map.sliders),
    entries('chain', map.burstSliders),
    entries('chain', custom.fakeBurstSliders),
  ].flat();
  const isGame = placement !== 'straight';
  const side = leftHanded ? -1 : 1;
  const lift = clamp((playerHeight - 1.8) / 2, -0.2, 0.6);
  const isNoodle = [...grounded, ...sliders].some(({ data }) =>
    Object.keys(data).some((key) => NOODLE_FIELDS.test(key)),
  );

  const mirror = (column) => (leftHanded ? 3 - column : column);
  const spot = (x = 0, y = 0, [customX, customY] = []) => {
    const layer = customY ?? layerOf(y);
    let peak = isNoodle || !isGame || customY != null ? 0.858333 + 0.525 * layer : [0.85, 1.4, 1.9][y];
    if (customY == null && (y < 0 || y > 2)) peak = 0.9 + 0.5 * layer;
    const column = mirror(customX == null ? lanesOf(x) : customX + 2);
    return { column, layer, peak: peak + lift, written: [X(mirror(lanesOf(x))), floorOf(layerOf(y))] };
  };
  const cut = (d = 0) => ({
    isDot: d === 8 || d >= 2000,
    base: d >= 1000 ? side * (d >= 2000 ? 2000 - d : 1000 - d) : CUT_DEGREES[leftHanded ? MIRRORED_CUTS[d] : d],
  });

  for (const object of [...grounded, ...sliders]) {
    const { type, b, fields, data } = object;
    const turns = (map.rotationEvents ?? []).filter(
      (event) => (event.b ?? 0) < b || ((event.b ?? 0) === b && !event.e),
    );
    object.yaw = fields.yaw ?? turns.reduce((sum, event) => sum + (event.r ?? 0), 0);
    object.hit = tracks.secondsAt(b);
    object.duration = type === 'wall' ? tracks.secondsAt(b + (fields.d ?? 0)) - object.hit : 0;
    object.isSkipped = isGame && isNoodle && object.hit < 0;
    object.skipsWhenOver = isGame && isNoodle;
    if (type === 'wall') {
      Object.assign(object, wallOf(object, { isGame, leftHanded, lift }));
      continue;
    }
    Object.assign(object, spot(fields.x, fields.y, data.coordinates), cut(type === 'bomb' ? 8 : fields.d));
    object.color = (fields.c === 1) !== Boolean(leftHanded) ? 'right' : 'left';
    object.degrees =
      type === 'bomb'
        ? 0
        : data.cutDirection === undefined
          ? object.base + side * (fields.a ?? 0)
          : side * data.cutDirection;
    if (type === 'arc' || type === 'chain') {
      object.tail = {
        ...spot(fields.tx, fields.ty, data.tailCoordinates),
        ...cut(fields.tc),
        hit: tracks.secondsAt(fields.tb ?? 0),
      };
    }
  }

  const notes = grounded.filter(({ type }) => type !== 'wall');
  const rows = [];
  for (const note of notes.toSorted((a, b) => a.hit - b.hit)) {
    if (rows.length > 0 && note.hit - rows.at(-1)[0].hit <= 0.001) rows.at(-1).push(note);
    else rows.push([note]);
  }
  for (const slider of sliders) {
    for (const end of slider.type === 'arc' ? [slider, slider.tail] : [slider]) {
      const row = rows.find(([first]) => Math.abs(first.hit - end.hit) <= 0.001) ?? [];
      end.note = row.find(({ type, column, layer }) => type === 'note' && column === end.column && layer === end.layer);
      if (end.note) end.note.sliders = [...(end.note.sliders ?? []), slider.type];
    }
  }
  const ends = sliders.flatMap((slider) => [slider, slider.tail]);
  for (const row of rows) {
    const mayFlip = isNoodle || !ends.some((end) => Math.abs(row[0].hit - end.hit) <= 0.001);
    arrangeRow(row, mayFlip, mirror, isGame);
  }
  const chains = sliders.filter(({ type }) => type === 'chain');
  for (const chain of chains)
    chain.startLayer = (chain.data.disableNoteGravity ? undefined : chain.note?.startLayer) ?? chain.layer;
  for (const arc of sliders.filter(({ type }) => type === 'arc')) {
    const endsHere = ({ tail }) =>
      Math.abs(tail.hit - arc.hit) <= 0.001 && tail.column === arc.column && tail.layer === arc.layer;
    arc.startLayer = (arc.note ?? chains.findLast(endsHere))?.startLayer;
    arc.tail.startLayer = arc.tail.note?.startLayer;
  }
  const geometry = (custom.environment ?? []).flatMap(({ geometry: shape, active }, piece) => {
    const material = custom.materials?.[shape?.material] ?? shape?.material;
    return shape && active !== false ? [{ type: 'geometry', shape: shape.type, piece, data: material }] : [];
  });
  return [
    ...grounded,
    ...sliders.flatMap((slider) => (slider.type === 'arc' ? arcOf(slider, side) : linksOf(slider))),
    ...geometry,
  ];
}

function wallOf({ fields: { x = 0, y = 0, w = 0, h = 0, wallType = 0 }, data }, { isGame, leftHanded, lift }) {
  const [customWidth, customHeight, customLength] = data.size ?? [];
  const [customX, customY] = data.coordinates ?? [];
  const width = customWidth ?? lanesOf(w);
  let left = customX ?? lanesOf(x) - 2;
  if (leftHanded) left = customX == null ? 4 - lanesOf(x) - lanesOf(w) - 2 - (customWidth ?? 0) : -(customX + width);
  let [layer, lanesHigh] = [layerOf(y), Math.abs(h) >= 1000 ? lanesOf(h) : undefined];
  if (wallType >= 1000) [layer, lanesHigh] = [0.334, (5 * (wallType - 1000)) / 1000];
  if (wallType > 4000)
    [layer, lanesHigh] = [0.334 + ((wallType - 4001) % 1000) / 150, (5 * Math.floor((wallType - 4001) / 1000)) / 1000];
  let bottom = 0.1 + 0.6 * (customY ?? layer) + lift;
  if (customY == null && layer >= 0) bottom = Math.max(bottom, 0.1);
  return {
    x: 0.6 * (left + width / 2),
    y: bottom,
    width: 0.6 * width * (isGame ? 0.98 : 1),
    height: (customHeight ?? lanesHigh) == null ? Math.min(0.6 * h, 3.1 - bottom) : 0.6 * (customHeight ?? lanesHigh),
    length: customLength == null ? undefined : 0.6 * customLength,
  };
}

function arrangeRow(row, mayFlip, mirror, snaps) {
  const colored = row.filter(({ type }) => type === 'note');
  const [red, blue] = ['left', 'right'].map((color) => colored.filter((note) => note.color === color));
  const isPair = red.length === 1 && blue.length === 1;
  const flips = isPair && red[0].column > blue[0].column && mayFlip;
  for (const [index, note] of row.entries()) {
    const isBelow = (other, i) =>
      other.column === note.column && (other.layer < note.layer || (other.layer === note.layer && i < index));
    note.startLayer = note.data.disableNoteGravity ? note.layer : row.filter(isBelow).length;
    const partner = flips && note.type === 'note' ? colored.find((other) => other !== note) : undefined;
    const [flipX, flipY] = note.data.flip ?? [];
    note.startX = X(flipX == null ? (partner ?? note).column : mirror(flipX + 2));
    note.flipSide = flipY ?? (partner ? (note === red[0] ? 1 : -1) * (red[0].layer < blue[0].layer ? -1 : 1) : 0);
  }
  for (const pair of [red, blue].filter((list) => snaps && list.length === 2)) {
    const arrows = pair.filter(({ fields }) => fields.d !== 8);
    if (arrows.length === 2 && (pair[0].fields.d ?? 0) !== (pair[1].fields.d ?? 0)) continue;
    const line = plus(pair[1].written, scaled(pair[0].written, -1));
    const base = arrows[0]?.base ?? 180;
    let delta = Math.hypot(...line) === 0 ? 0 : angleOf(line) - base;
    while (delta > 90 + 1e-9) delta -= 180;
    while (delta <= -90 + 1e-9) delta += 180;
    if (arrows.length > 0 && Math.abs(delta) > 40) continue;
    for (const note of pair.filter(({ data, fields }) => data.cutDirection === undefined && !(fields.d >= 1000))) {
      note.degrees = note.base + delta + (note.fields.d === 8 && Math.abs(base) % 90 === 45 ? 45 : 0);
    }
  }
}

const directionOf = (end) => (end.isDot ? [0, 0] : pointing(end.base));

function linksOf(chain) {
  const {
    fields: { sc = 0, s },
    tail,
    data,
  } = chain;
  const [from, to] = [chain, tail].map(({ column, peak }) => [X(column), peak]);
  const control = plus(from, scaled(pointing(chain.base), Math.hypot(to[0] - from[0], to[1] - from[1]) / 2));
  return Array.from({ length: Math.max(sc - 1, 0) }, (_, i) => {
    const q = (i + 1) / (sc - 1);
    const t = q * (s >= 0.001 ? s : 1);
    const weighted = (...weights) => [from, control, to].map((point, k) => scaled(point, weights[k])).reduce(plus);
    const [x, peak] = weighted((1 - t) ** 2, 2 * t * (1 - t), t * t);
    const tangent = weighted(t - 1, 1 - 2 * t, t);
    const hit = chain.hit + q * (tail.hit - chain.hit);
    return {
      ...chain,
      ...{
        type: 'chainLink',
        hit,
        column: x / 0.6 + 1.5,
        peak,
        startX: x,
        flipSide: 0,
        data: { ...data, scale: undefined },
      },
      headHit: chain.hit,
      degrees: Math.hypot(...tangent) < 1e-9 ? chain.base : angleOf(tangent),
    };
  });
}

function arcOf(arc, side) {
  const {
    fields: { mu = 0, tmu = 0, m = 0 },
    tail,
  } = arc;
  const head = plus([X(arc.column), arc.peak], scaled(directionOf(arc), arc.startLayer === undefined ? 0.0225 : 0.225));
  const end = plus([X(tail.column), tail.peak], scaled(directionOf(tail), tail.note ? -0.225 : -0.0225));
  const first = plus(head, scaled(directionOf(arc), 2.5 * mu));
  const last = plus(end, scaled(directionOf(tail), -2.5 * tmu));
  const middle = [];
  if (
    (m === 1 || m === 2) &&
    arc.column === tail.column &&
    arc.isDot === tail.isDot &&
    (arc.isDot || (arc.base - tail.base) % 180 === 0)
  ) {
    const anchor = plus(
      scaled(plus(head, end), 0.5),
      scaled(pointing(arc.base + ((m === 1) === side > 0 ? -90 : 90)), arc.isDot ? 0 : 2.5),
    );
    const handle = anchor.map((value, i) => {
      const sum = Math.abs(value - first[i]) + Math.abs(value - last[i]);
      return Math.abs(first[i] - last[i]) < 1e-6 ? 0 : 0.25 * (first[i] < last[i] ? -sum : sum);
    });
    middle.push([...plus(anchor, handle), 0.35], [...anchor, 0.5], [...plus(anchor, scaled(handle, -1)), 0.65]);
  }
  // z is a share of the length.
  return {
    ...arc,
    duration: tail.hit - arc.hit,
    points: [[...head, 0], [...first, 0], ...middle, [...last, 1], [...end, 1]],
  };
}
