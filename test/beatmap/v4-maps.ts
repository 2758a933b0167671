// Writes a plain v3 difficulty as v4 does: timed entries that point into shared tables, without their zeros.

const withoutZeros = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value));

export function toV4({ colorNotes = [], bombNotes = [], obstacles = [], sliders = [], burstSliders = [] }) {
  const tables = { colorNotesData: [], bombNotesData: [], obstaclesData: [], arcsData: [], chainsData: [] };
  const row = (table, fields) => {
    const known = tables[table].findIndex((each) => JSON.stringify(each) === JSON.stringify(withoutZeros(fields)));
    return known >= 0 ? known : tables[table].push(withoutZeros(fields)) - 1;
  };
  const note = ({ x, y, c, d, a = 0 }) => row('colorNotesData', { x, y, c, d, a });
  const lists = {
    colorNotes: colorNotes.map((each) => ({ b: each.b, i: note(each) })),
    bombNotes: bombNotes.map(({ b, x, y }) => ({ b, i: row('bombNotesData', { x, y }) })),
    obstacles: obstacles.map(({ b, ...shape }) => ({ b, i: row('obstaclesData', shape) })),
    arcs: sliders.map((arc) => ({
      hb: arc.b,
      tb: arc.tb,
      hi: note(arc),
      ti: note({ x: arc.tx, y: arc.ty, c: arc.c, d: arc.tc }),
      ai: row('arcsData', { m: arc.mu, tm: arc.tmu, a: arc.m }),
    })),
    chains: burstSliders.map((chain) => ({
      hb: chain.b,
      tb: chain.tb,
      i: note(chain),
      ci: row('chainsData', { tx: chain.tx, ty: chain.ty, c: chain.sc, s: chain.s }),
    })),
  };
  const entries = Object.entries(lists).map(([key, list]) => [key, list.map(withoutZeros)]);
  return { version: '4.1.0', ...Object.fromEntries(entries), ...tables };
}

/** One of everything that v4 has. */
export const V4_MAP = {
  ...toV4({
    colorNotes: [{ b: 10, x: 1, y: 2, c: 1, d: 4, a: 15 }],
    bombNotes: [{ b: 9, x: 3, y: 1 }],
    obstacles: [{ b: 6, x: 0, y: 2, d: 2.5, w: 2, h: 3 }],
    sliders: [{ b: 10, x: 1, y: 2, c: 1, d: 4, mu: 1, tb: 12, tx: 2, ty: 0, tc: 1, tmu: 0.5, m: 1 }],
    burstSliders: [{ b: 10, x: 1, y: 2, c: 1, d: 4, tb: 10.5, tx: 0, ty: 0, sc: 4, s: 0.8 }],
  }),
  njsEvents: [{ b: 4 }, { b: 8, i: 1 }],
  njsEventData: [{ d: 4, e: 23 }, { p: 1 }],
  spawnRotations: [{ b: 7 }],
  spawnRotationsData: [{ t: 1, r: 15 }],
};
