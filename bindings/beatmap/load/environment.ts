// Chroma's environment statements, and the materials of their geometry.
import { describe } from '../../core/arguments.js';
import type { Site } from '../format/difficulty.js';
import { InnerSite } from '../format/sites.js';
import { formatPath, isObject } from '../format/values.js';
import { readColor, readTracks } from './custom-data.js';
import { checkLookup, checkNoLookup } from './lookups.js';
import type { StaticPose, Track, TransformNode } from './model.js';
import type { Reader } from './reader.js';
import { pieceNode, readStaticPose, startOf } from './static-pose.js';

const PRIMITIVES = ['Cube', 'Sphere', 'Cylinder', 'Capsule', 'Plane', 'Quad', 'Triangle'] as const;

/** One entry of `customData.environment`. It either finds pieces of the game's scene by `id`, or makes `geometry`. */
export interface EnvironmentStatement {
  /** Its JSON path. */
  path: string;
  id?: string;
  lookupMethod?: string;
  /** The number of copies, to which alone the statement then applies. */
  duplicate?: number;
  active?: boolean;
  geometry?: {
    type: (typeof PRIMITIVES)[number];
    shader?: string;
    /** The material's own. Without one it is black, with alpha 0. */
    color: number[];
    /** The tracks that animate that colour. */
    colorTracks: string[];
  };
  tracks: string[];
  pose: StaticPose;
}

export interface Piece {
  statement: EnvironmentStatement;
  /** In the file's list. */
  index: number;
  node: TransformNode;
}

type Material = Omit<NonNullable<EnvironmentStatement['geometry']>, 'type'>;

function readText({ difficulty, report }: Reader, site: Site, v3Key: string): string | undefined {
  const key = difficulty.key(v3Key);
  const text = site.data[key] ?? undefined;
  if (text === undefined || typeof text === 'string') return text;
  report.badValue([...site.path, key], 'a string', text);
  return undefined;
}

function readMaterial(reader: Reader, site: Site): Material {
  return {
    shader: readText(reader, site, 'shader'),
    color: readColor(reader, site) ?? [0, 0, 0, 0],
    colorTracks: readTracks(reader, site).map((track) => track.name),
  };
}

function readMaterials(reader: Reader): Map<string, Material> {
  const { difficulty } = reader;
  const table = difficulty.child(difficulty.custom, difficulty.key('materials'));
  const names = Object.keys(table.data).sort();
  return new Map(names.map((name) => [name, readMaterial(reader, difficulty.child(table, name))]));
}

function readGeometry(reader: Reader, site: Site, materials: Map<string, Material>): EnvironmentStatement['geometry'] {
  const { difficulty, report } = reader;
  const [typeKey, materialKey] = [difficulty.key('type'), difficulty.key('material')];
  const type = PRIMITIVES.find((name) => name === site.data[typeKey]);
  if (type === undefined) {
    const message = `Expected one of ${PRIMITIVES.join(', ')}, got ${describe(site.data[typeKey])}; the game makes no geometry`;
    report.error('unknown-geometry', [...site.path, typeKey], message, report.suggest(site.data[typeKey], PRIMITIVES));
  }
  const written = site.data[materialKey];
  const material = isObject(written)
    ? readMaterial(reader, new InnerSite(written, site, materialKey))
    : materials.get(written as string);
  if (material === undefined) {
    const message = `Expected a material or the name of one, got ${describe(written)}; the game makes no geometry`;
    report.error('unknown-material', [...site.path, materialKey], message, report.suggest(written, materials));
  }
  return (
    type &&
    material && { type, shader: material.shader, color: [...material.color], colorTracks: [...material.colorTracks] }
  );
}

/** Leaves out the statements that the game cannot follow, and keeps of the others what it carries out. */
export function readEnvironment(reader: Reader, isMirrored: boolean): Piece[] {
  const { difficulty, fields } = reader;
  const materials = readMaterials(reader);
  const geometryKey = difficulty.key('geometry');
  const pieces: Piece[] = [];
  const add = (site: Site, optional: Partial<EnvironmentStatement>, tracks: Track[], pose: StaticPose) => {
    const statement = { path: formatPath(site.path), ...optional, tracks: tracks.map((track) => track.name), pose };
    pieces.push({ statement, index: site.path.at(-1) as number, node: pieceNode(tracks, startOf(pose, isMirrored)) });
  };
  for (const site of difficulty.items(difficulty.custom, difficulty.key('environment'))) {
    const tracks = readTracks(reader, site);
    const isGeometry = site.data[geometryKey] != null;
    const optional = {
      id: isGeometry ? undefined : readText(reader, site, 'id'),
      lookupMethod: isGeometry ? undefined : readText(reader, site, 'lookupMethod'),
      duplicate: fields.number(site, difficulty.key('duplicate')),
      active: fields.boolean(site, difficulty.key('active')),
      geometry: isGeometry ? readGeometry(reader, difficulty.child(site, geometryKey), materials) : undefined,
    };
    const pose = readStaticPose(reader, site);
    const { geometry } = optional;
    if (isGeometry && geometry === undefined) continue;
    if (isGeometry ? checkNoLookup(reader, site) : checkLookup(reader, site)) add(site, optional, tracks, pose);
    else if (isGeometry) add(site, { geometry }, [], {});
  }
  return pieces;
}
