// Compiles the objects of a loaded difficulty into the image that the kernel makes frames from.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { Arena } from '../../core/arena.js';
import type { CurrentBases } from '../bases.js';
import type { Bodies } from '../flight/bodies.js';
import type { Jumps } from '../flight/jumps.js';
import { type Model, PLAYER_TARGETS, type TransformNode } from '../load/model.js';
import { splitByParent, writeGroups } from './groups.js';
import { type Compiled, ImageBuilder } from './image-builder.js';
import { sortBySpawn, writeTree } from './tree.js';

/** From the top of the player's head to the eyes. */
const EYE_DEPTH = 0.1;
/** A guess at the bytes of one compiled curve with its event. Untouched room costs nothing, and growing costs a copy. */
const CURVE_BYTES = 512;

export interface Stage {
  bodies: Bodies;
  movers: readonly TransformNode[];
  jumps: Jumps;
  maxLiveObjects: number;
  playerHeight: number;
}

export interface CompiledBeatmap extends Compiled {
  /** For each of PLAYER_TARGETS, a list of its one node. */
  players: Int32Array[];
}

export function compileBeatmap(
  model: Model,
  stage: Stage,
  bases: CurrentBases,
  arena: Arena | undefined,
): CompiledBeatmap {
  const { bodies, jumps } = stage;
  const bodyBytes = bodies.recordBytes + 4 * layout.LEAF_BYTES + layout.BRANCH_BYTES;
  const builder = new ImageBuilder(model, bodies.count * bodyBytes + model.curves.definitions.length * CURVE_BYTES);
  const { writer } = builder;
  const players = PLAYER_TARGETS.map((target) =>
    Int32Array.of(builder.node(model.timeline.players.get(target) ?? layout.NONE)),
  );
  writer.i32(layout.HEADER_HEAD_NODE, players[PLAYER_TARGETS.indexOf('Head')][0]);
  writer.i32(layout.HEADER_ROOT_NODE, players[PLAYER_TARGETS.indexOf('Root')][0]);
  writer.f32(layout.HEADER_EYE_HEIGHT, stage.playerHeight - EYE_DEPTH);
  writer.f32(layout.HEADER_FLOOR_SPEED, jumps.floorSpeed);
  writer.f32(layout.HEADER_MISS_TIME, jumps.missTime);

  splitByParent(bodies);
  const order = sortBySpawn(bodies);
  const { records, groups, groupCount, maxSamples } = writeGroups(builder, bodies, order, stage.movers);
  writer.i32(
    layout.HEADER_TREE,
    writeTree(writer, { spawns: bodies.spawns, ends: bodies.ends, records, groups }, order),
  );
  const requests = layout.BLOCK_REQUESTS + maxSamples * layout.RUN_OBJECTS;
  return { ...builder.finish({ objects: stage.maxLiveObjects, groups: groupCount, requests }, bases, arena), players };
}
