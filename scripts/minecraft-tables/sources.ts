// The facts behind the tables. ViaVersion's Mappings list the block states and entity types of each release, and
// minecraft-data has their shapes and sizes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each protocol's name in the Mappings, and in minecraft-data if that has it. */
export const RELEASES: Record<number, [mappings: string, data?: string]> = {
  767: ['1.21', '1.21.1'],
  768: ['1.21.2', '1.21.3'],
  769: ['1.21.4', '1.21.4'],
  770: ['1.21.5', '1.21.5'],
  771: ['1.21.6', '1.21.6'],
  772: ['1.21.7', '1.21.8'],
  773: ['1.21.9', '1.21.9'],
  774: ['1.21.11', '1.21.11'],
  775: ['26.1', '26.1'],
  776: ['26.2'],
  777: ['26.3'],
};
const DATA = 'bench/node_modules/minecraft-data/minecraft-data/data';

export interface State {
  name: string;
  /** As in `[facing=north,open=true]`, or empty. */
  properties: string;
  /** The top of what a body bumps into, from 0 for nothing. */
  top: number;
}

export interface EntityType {
  name: string;
  width: number;
  height: number;
  type: string;
}

export interface Release {
  states: State[];
  entities: EntityType[];
}

interface Shapes {
  blocks: Record<string, number | number[]>;
  shapes: Record<number, number[][]>;
}

const readJson = <Value>(...path: string[]): Value => JSON.parse(readFileSync(join(...path), 'utf8'));

function readData<Value>(version: string, kind: string): Value {
  const paths = readJson<{ pc: Record<string, Record<string, string>> }>(DATA, 'dataPaths.json');
  return readJson(DATA, paths.pc[version][kind], `${kind}.json`);
}

function split(state: string): Omit<State, 'top'> {
  const [, name, properties] = state.match(/^([^[]+)(.*)$/) as string[];
  return { name, properties };
}

function fromData(version: string, states: string[], entities: string[]): Release {
  const { blocks, shapes } = readData<Shapes>(version, 'blockCollisionShapes');
  const firsts = new Map(
    readData<{ name: string; minStateId: number }[]>(version, 'blocks').map((block) => [block.name, block.minStateId]),
  );
  const types = readData<EntityType[]>(version, 'entities');
  return {
    states: states.map(split).map((state, id) => {
      const own = blocks[state.name];
      const boxes = shapes[typeof own === 'number' ? own : own[id - (firsts.get(state.name) as number)]];
      return { ...state, top: Math.max(0, ...boxes.map((box) => box[4])) };
    }),
    entities: entities.map((name) => types.find((type) => type.name === name) as EntityType),
  };
}

type StandIns = Record<'blockstates' | 'entities', Record<string, string>>;

/** What is new takes the shape of what ViaVersion shows in its place to the release before. */
function fromOlder(older: Release, standIns: StandIns, states: string[], entities: string[]): Release {
  const tops = new Map(
    older.states.flatMap(({ name, properties, top }) => [
      [name, top],
      [name + properties, top],
    ]),
  );
  const typeOf = (name: string) => older.entities.find((type) => type.name === name);
  return {
    states: states.map(split).map(({ name, properties }) => {
      const standIn = split(standIns.blockstates[name + properties] ?? standIns.blockstates[name] ?? name).name;
      const top = tops.get(name + properties) ?? tops.get(standIn + properties) ?? tops.get(standIn);
      if (top === undefined) throw new Error(`Nothing stands in for ${name}`);
      return { name, properties, top };
    }),
    entities: entities.map((name) => ({ ...((typeOf(name) ?? typeOf(standIns.entities[name])) as EntityType), name })),
  };
}

/** By protocol. `folder` is `mappings/` of github.com/ViaVersion/Mappings. */
export function readReleases(folder: string): Map<number, Release> {
  const releases = new Map<number, Release>();
  for (const [key, [name, version]] of Object.entries(RELEASES)) {
    const protocol = Number(key);
    const { blockstates, entities } = readJson<Record<string, string[]>>(folder, `mapping-${name}.json`);
    if (version !== undefined) {
      releases.set(protocol, fromData(version, blockstates, entities));
    } else {
      const standIns = readJson<StandIns>(folder, `diff/mapping-${name}to${RELEASES[protocol - 1][0]}.json`);
      releases.set(protocol, fromOlder(releases.get(protocol - 1) as Release, standIns, blockstates, entities));
    }
  }
  return releases;
}
