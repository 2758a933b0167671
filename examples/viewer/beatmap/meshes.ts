// A mesh for each kind of instance, as a list of triangles. Axes are Unity's: y up, z away from the player.
import { vec3 } from 'wgpu-matrix';

/** Position, normal, and the place on its face from -1 to 1. */
type Vertex = number[];
export const VERTEX_FLOATS = 8;

export interface Mesh {
  /** The shader that draws it. That of notes and bombs scales the mesh to their size in metres. */
  shader: 'note' | 'geometry' | 'wall';
  vertices: Vertex[];
}

const SIDES_AROUND = 16;
const NOTE_ROUNDING = 0.11;

const steps = (count: number) => Array.from({ length: count + 1 }, (_, at) => at / count);

/** Two triangles for each cell of a grid. */
function sheet<Row>(columns: number[], rows: Row[], vertexAt: (column: number, row: Row) => Vertex): Vertex[] {
  const vertices: Vertex[] = [];
  for (let y = 0; y < rows.length - 1; y++) {
    for (let x = 0; x < columns.length - 1; x++) {
      for (const corner of [0, 1, 2, 2, 1, 3])
        vertices.push(vertexAt(columns[x + (corner & 1)], rows[y + (corner >> 1)]));
    }
  }
  return vertices;
}

/** A box that is 1 wide and deep, and reaches from `bottom` to `top`. */
function box(rounding = 0, [bottom, top] = [-0.5, 0.5]): Vertex[] {
  const half = [0.5, (top - bottom) / 2, 0.5];
  const cuts = (axis: number) =>
    [...new Set([-1, 1].flatMap((side) => [side * half[axis], side * (half[axis] - rounding)]))].sort((a, b) => a - b);
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((side) => {
      const [across, along] = [(axis + 1) % 3, (axis + 2) % 3];
      return sheet(cuts(across), cuts(along), (u, v) => {
        const point = Object.assign([0, 0, 0], { [axis]: side * half[axis], [across]: u, [along]: v });
        const core = point.map((at, each) => Math.sign(at) * Math.min(Math.abs(at), half[each] - rounding));
        const normal =
          rounding > 0 ? vec3.normalize(vec3.subtract(point, core)) : Object.assign([0, 0, 0], { [axis]: side });
        const [x, y, z] = vec3.addScaled(core, normal, rounding);
        return [x, y + (top + bottom) / 2, z, ...normal, u / half[across], v / half[along]];
      });
    }),
  );
}

type Ring = [radius: number, y: number, normalOut: number, normalUp: number];

/** Turns an outline about the y axis. */
function lathe(rings: Ring[]): Vertex[] {
  return sheet(steps(SIDES_AROUND), rings, (turn, [radius, y, out, up]) => {
    const [cos, sin] = [Math.cos(2 * Math.PI * turn), Math.sin(2 * Math.PI * turn)];
    return [radius * cos, y, radius * sin, out * cos, up, out * sin, 0, 0];
  });
}

/** Two half spheres, 1 across, with a tube of `length` between them. */
function capsule(length: number): Vertex[] {
  const dome = (side: number) =>
    steps(SIDES_AROUND / 4).map((share): Ring => {
      const [out, up] = [Math.cos((share * Math.PI) / 2), side * Math.sin((share * Math.PI) / 2)];
      return [out / 2, (up + side * length) / 2, out, up];
    });
  return lathe([...dome(-1).reverse(), ...dome(1)]);
}

function cylinder(): Vertex[] {
  const end = (y: number): Ring[] => [
    [0.5, y, 1, 0],
    [0.5, y, 0, y],
    [0, y, 0, y],
  ];
  return lathe([...end(-1).reverse(), ...end(1)]);
}

/** A ball with every other corner pulled out. */
function bomb(): Vertex[] {
  const [columns, rows] = [12, 8];
  return sheet([...steps(columns).keys()], [...steps(rows).keys()], (column, row) => {
    const [turn, tilt] = [(2 * Math.PI * column) / columns, (Math.PI * row) / rows];
    const normal = [Math.sin(tilt) * Math.cos(turn), Math.cos(tilt), Math.sin(tilt) * Math.sin(turn)];
    const isSpike = row % 2 === 0 && (row % rows === 0 || (column + row / 2) % 2 === 0);
    return [...vec3.scale(normal, isSpike ? 0.5 : 0.3), ...normal, 0, 0];
  });
}

const facingPlayer = (x: number, y: number) => [x, y, 0, 0, 0, -1, 0, 0];

/** By the names of `INSTANCE_KINDS`. */
export function makeMeshes(): Record<string, Mesh | undefined> {
  const note = (vertices: Vertex[]): Mesh => ({ shader: 'note', vertices });
  const geometry = (vertices: Vertex[]): Mesh => ({ shader: 'geometry', vertices });
  return {
    note: note(box(NOTE_ROUNDING)),
    dotNote: note(box(NOTE_ROUNDING)),
    chainHead: note(box(NOTE_ROUNDING, [-0.08, 0.5])),
    chainLink: note(box(0.04, [-0.11, 0.11])),
    bomb: note(bomb()),
    wall: { shader: 'wall', vertices: box() },
    cube: geometry(box()),
    sphere: geometry(capsule(0)),
    cylinder: geometry(cylinder()),
    capsule: geometry(capsule(1)),
    plane: geometry(sheet([-5, 5], [-5, 5], (x, z) => [x, 0, z, 0, 1, 0, 0, 0])),
    quad: geometry(sheet([-0.5, 0.5], [-0.5, 0.5], facingPlayer)),
    triangle: geometry([facingPlayer(-0.5, -0.5), facingPlayer(0.5, -0.5), facingPlayer(0, 0.5)]),
  };
}
