// Keeps the tree of boxes in line with a scene's grids and instances, at a cost that follows what has changed.
import { BOX_META_INDEX, BOX_NUMBERS, MAX_TREE_HEIGHT } from '../../../assembly/voxel/boxes/layout.js';
import type { Placement } from '../placement/poses.js';
import type { GridState, SceneState } from '../storage/scene-state.js';
import { fillBox } from './box-record.js';
import { BoxTree } from './box-tree.js';
import { areSameSpans, type Cluster, clustersOf, type Span, spansOf } from './spans.js';

/** From this share of changed boxes on, a new tree costs less than their updates, and is better. */
const REBUILD_SHARE = 1 / 8;
/** With fewer boxes in use than this share of their numbers, a new tree closes the gaps. */
const LEAST_FILL = 1 / 4;

/** What a grid and its instances share. */
interface Source {
  grid: GridState;
  metaIndex: number;
  residencyVersion: number;
  clusters: Cluster[];
  spans: Span[];
  /** The grid itself, and its instances. */
  members: Set<Member>;
}

interface Member {
  source: Source;
  placement: Placement;
  /** One for each span, or none while it is in no layer. */
  boxes: number[];
}

export class SceneBoxes {
  /** Changes when a grid is added or removed. */
  gridsVersion = 0;
  readonly #state: SceneState;
  readonly #tree = new BoxTree();
  readonly #members = new Map<Placement, Member>();
  readonly #sources = new Map<GridState, Source>();
  readonly #stale = new Set<Member>();
  #droppedBoxes: number[] = [];
  #seenGridsVersion = 0;
  #sparseGrids = 0;

  constructor(state: SceneState) {
    this.#state = state;
  }

  /** Brought up to date first. */
  get tree(): BoxTree {
    const tree = this.#tree;
    if (this.#seenGridsVersion !== this.gridsVersion) this.#followMetas();
    if (this.#state.changedGrids.size > 0) this.#followGrids();
    const changes = this.#stale.size + this.#droppedBoxes.length;
    if (changes === 0) return tree;
    const isMostlyKept = changes < REBUILD_SHARE * tree.count;
    if (isMostlyKept) this.#update();
    if (!isMostlyKept || tree.count < LEAST_FILL * tree.end || tree.height > MAX_TREE_HEIGHT) this.#rebuild();
    this.#stale.clear();
    this.#droppedBoxes = [];
    return tree;
  }

  get hasSparseGrid(): boolean {
    return this.#sparseGrids > 0;
  }

  /** Also without any grid. */
  get hasDenseGrid(): boolean {
    return this.#sparseGrids < Math.max(this.#sources.size, 1);
  }

  addGrid(grid: GridState): void {
    this.#sparseGrids += Number(grid.storage === 'sparse');
    this.#sources.set(grid, { grid, metaIndex: -1, residencyVersion: -1, clusters: [], spans: [], members: new Set() });
    this.add(grid, grid);
    this.gridsVersion++;
  }

  /** Returns the placements that went with it. */
  removeGrid(grid: GridState): Placement[] {
    const placements = Array.from(this.#sourceOf(grid).members, ({ placement }) => placement);
    for (const placement of placements) this.remove(placement);
    this.#sources.delete(grid);
    this.#sparseGrids -= Number(grid.storage === 'sparse');
    this.gridsVersion++;
    return placements;
  }

  add(grid: GridState, placement: Placement): void {
    const member = { source: this.#sourceOf(grid), placement, boxes: [] };
    member.source.members.add(member);
    this.#members.set(placement, member);
    this.#stale.add(member);
  }

  remove(placement: Placement): void {
    const member = this.#memberOf(placement);
    for (const box of member.boxes) this.#droppedBoxes.push(box);
    member.source.members.delete(member);
    this.#members.delete(placement);
    this.#stale.delete(member);
  }

  has(placement: Placement): boolean {
    return this.#members.has(placement);
  }

  /** After a change of its pose or layers. */
  touch(placement: Placement): void {
    this.#stale.add(this.#memberOf(placement));
  }

  #sourceOf(grid: GridState): Source {
    return this.#sources.get(grid) as Source;
  }

  #memberOf(placement: Placement): Member {
    return this.#members.get(placement) as Member;
  }

  /** Removing a grid moves the metas of the later ones, but no box. */
  #followMetas(): void {
    const tree = this.#tree;
    for (const [metaIndex, grid] of this.#state.grids.entries()) {
      const source = this.#sourceOf(grid);
      if (source.metaIndex === metaIndex) continue;
      source.metaIndex = metaIndex;
      for (const { boxes } of source.members) {
        for (const box of boxes) {
          tree.boxes[box * BOX_NUMBERS + BOX_META_INDEX] = metaIndex;
          tree.touch(2 * box);
        }
      }
    }
    this.#seenGridsVersion = this.gridsVersion;
  }

  #followGrids(): void {
    for (const grid of this.#state.changedGrids) {
      const source = this.#sources.get(grid);
      if (source === undefined) continue;
      this.touch(grid);
      if (source.residencyVersion !== grid.residencyVersion) source.clusters = clustersOf(grid);
      source.residencyVersion = grid.residencyVersion;
      const spans = spansOf(grid, source.clusters);
      if (areSameSpans(spans, source.spans)) continue;
      source.spans = spans;
      for (const member of source.members) this.#stale.add(member);
    }
    this.#state.changedGrids.clear();
  }

  #update(): void {
    const tree = this.#tree;
    for (const box of this.#droppedBoxes) tree.remove(box);
    for (const member of this.#stale) {
      const { source, placement, boxes } = member;
      const spans = shownSpans(member);
      for (const box of boxes.splice(spans.length)) tree.remove(box);
      for (const [index, span] of spans.entries()) {
        const isNew = index === boxes.length;
        if (isNew) boxes.push(tree.allocate());
        fillBox(tree, boxes[index], source.grid, placement, span);
        if (isNew) tree.insert(boxes[index]);
        else tree.update(boxes[index]);
      }
    }
  }

  #rebuild(): void {
    const tree = this.#tree;
    tree.clear();
    for (const member of this.#members.values()) {
      const { source, placement, boxes } = member;
      const spans = shownSpans(member);
      boxes.length = spans.length;
      for (let index = 0; index < spans.length; index++) {
        boxes[index] = tree.allocate();
        fillBox(tree, boxes[index], source.grid, placement, spans[index]);
      }
    }
    tree.build();
  }
}

function shownSpans({ source, placement }: Member): Span[] {
  return placement.layers === 0 ? [] : source.spans;
}

const boxesByState = /* @__PURE__ */ new WeakMap<SceneState, SceneBoxes>();

export function boxesOf(state: SceneState): SceneBoxes {
  let boxes = boxesByState.get(state);
  if (boxes === undefined) {
    boxes = new SceneBoxes(state);
    boxesByState.set(state, boxes);
  }
  return boxes;
}
