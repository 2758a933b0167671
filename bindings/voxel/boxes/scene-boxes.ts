// Keeps the tree of boxes in line with a scene's grids and instances, at a cost that follows what has changed in the
// layers that are asked for. The boxes of other layers stay as they were, where no such query sees them.
import { BOX_META_INDEX } from '../../../assembly/voxel/boxes/layout.js';
import { ALL_LAYERS } from '../placement/layers.js';
import type { Placement } from '../placement/poses.js';
import type { GridState, SceneState } from '../storage/scene-state.js';
import { Backlog, type Backlogged } from './backlog.js';
import { writePlacement, writeSpan } from './box-record.js';
import { BoxTree } from './box-tree.js';
import { areSameSpans, type Cluster, clustersOf, type Span, spansOf } from './spans.js';

/** With fewer boxes in use than this share of their numbers, a new tree closes the gaps. */
const LEAST_FILL = 1 / 4;

/** What a grid and its instances share. */
class Source implements Backlogged {
  dueIn = 0;
  dueAt = 0;
  metaIndex = -1;
  residencyVersion = -1;
  /** Whether its voxels have changed since the spans were found. */
  isStale = true;
  clusters: Cluster[] = [];
  spans: Span[] = [];
  /** Every layer that a member has been in since the spans last changed. */
  layers = 0;
  /** The grid itself, and its instances. */
  readonly members = new Set<Member>();

  constructor(readonly grid: GridState) {}
}

class Member implements Backlogged {
  dueIn = 0;
  dueAt = 0;
  /** One for each span, or none while it is in no layer. */
  readonly boxes: number[] = [];
  /** The layers that its boxes have in the tree. */
  layers = 0;

  constructor(
    readonly source: Source,
    readonly placement: Placement,
  ) {}

  get wantedBoxes(): number {
    return this.placement.layers === 0 ? 0 : this.source.spans.length;
  }
}

export class SceneBoxes {
  /** Changes when a grid is added or removed. */
  gridsVersion = 0;
  /** The grids that have a streamer, as of the last `treeFor`. One without any chunk has no box, and yet holds bodies. */
  readonly streamedGrids = new Set<GridState>();
  readonly #state: SceneState;
  readonly #tree: BoxTree;
  readonly #members = new Map<Placement, Member>();
  readonly #sources = new Map<GridState, Source>();
  readonly #staleSources = new Backlog<Source>();
  readonly #staleMembers = new Backlog<Member>();
  /** The layers that have lost boxes since the gaps were last looked at. */
  #thinnedLayers = 0;
  #seenGridsVersion = 0;

  constructor(state: SceneState) {
    this.#state = state;
    this.#tree = new BoxTree(state);
  }

  /** `treeFor` all layers. */
  get tree(): BoxTree {
    return this.treeFor(ALL_LAYERS);
  }

  /** The tree, brought up to date in some layers. That may move the scene to another heap. */
  treeFor(layers: number): BoxTree {
    this.#tree.reserve(1);
    if (this.#seenGridsVersion !== this.gridsVersion) this.#followMetas();
    if (this.#state.changedGrids.size > 0) this.#followGrids();
    if (this.#staleSources.isDue(layers)) for (const source of this.#staleSources.take(layers)) this.#measure(source);
    if (this.#staleMembers.isDue(layers)) this.#place(this.#staleMembers.take(layers));
    if ((this.#thinnedLayers & layers) !== 0) this.#closeGaps();
    return this.#tree;
  }

  addGrid(grid: GridState): void {
    this.#sources.set(grid, new Source(grid));
    this.#enlist(grid, grid);
    this.gridsVersion++;
  }

  /** Returns the placements that went with it. */
  removeGrid(grid: GridState): Placement[] {
    const source = this.#sourceOf(grid);
    const placements = Array.from(source.members, ({ placement }) => placement);
    for (const placement of placements) this.remove(placement);
    this.#staleSources.remove(source);
    this.#sources.delete(grid);
    this.streamedGrids.delete(grid);
    this.gridsVersion++;
    return placements;
  }

  /** @throws RangeError with code `scene-too-large`, and adds nothing. */
  add(grid: GridState, placement: Placement): void {
    this.#tree.reserve(this.#members.size + 1);
    this.#enlist(grid, placement);
  }

  remove(placement: Placement): void {
    const member = this.#memberOf(placement);
    this.#trim(member, 0);
    member.source.members.delete(member);
    this.#members.delete(placement);
    this.#staleMembers.remove(member);
  }

  /** After a change of its pose or layers. */
  touch(placement: Placement): void {
    this.#postpone(this.#memberOf(placement));
  }

  #sourceOf(grid: GridState): Source {
    return this.#sources.get(grid) as Source;
  }

  #memberOf(placement: Placement): Member {
    return this.#members.get(placement) as Member;
  }

  #enlist(grid: GridState, placement: Placement): void {
    const member = new Member(this.#sourceOf(grid), placement);
    member.source.members.add(member);
    this.#members.set(placement, member);
    this.#postpone(member);
  }

  #postpone(member: Member): void {
    const { source, placement } = member;
    this.#staleMembers.set(member, member.layers | placement.layers);
    source.layers |= placement.layers;
    if (source.isStale) this.#staleSources.set(source, source.layers);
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
          tree.heap.f64[tree.boxAt(box) / 8 + BOX_META_INDEX] = metaIndex;
          tree.touch(box);
        }
      }
    }
    this.#seenGridsVersion = this.gridsVersion;
  }

  #followGrids(): void {
    for (const grid of this.#state.changedGrids) {
      const source = this.#sources.get(grid);
      if (source === undefined) continue;
      if (grid.arrivalsAt !== 0) this.streamedGrids.add(grid);
      source.isStale = true;
      this.touch(grid);
    }
    this.#state.changedGrids.clear();
  }

  #measure(source: Source): void {
    const { grid } = source;
    source.isStale = false;
    if (source.residencyVersion !== grid.residencyVersion) source.clusters = clustersOf(grid);
    source.residencyVersion = grid.residencyVersion;
    const spans = spansOf(grid, source.clusters);
    if (areSameSpans(spans, source.spans)) return;
    source.spans = spans;
    source.layers = 0;
    for (const member of source.members) this.#postpone(member);
  }

  #trim(member: Member, boxes: number): void {
    while (member.boxes.length > boxes) {
      this.#tree.remove(member.boxes.pop() as number);
      this.#thinnedLayers |= member.layers;
    }
  }

  #place(members: Member[]): void {
    const tree = this.#tree;
    let missing = 0;
    for (const member of members) {
      this.#trim(member, member.wantedBoxes);
      missing += member.wantedBoxes - member.boxes.length;
    }
    try {
      tree.reserve(tree.count + missing);
    } catch (error) {
      for (const member of members) this.#postpone(member);
      throw error;
    }
    const { f64 } = tree.heap;
    for (const member of members) {
      const { source, placement, boxes, wantedBoxes } = member;
      member.layers = placement.layers | 0;
      for (let index = 0; index < wantedBoxes; index++) {
        if (index === boxes.length) boxes.push(tree.allocate());
        const at = tree.boxAt(boxes[index]) >> 3;
        writePlacement(f64, at, source.grid, placement);
        writeSpan(f64, at, source.spans[index]);
        tree.place(boxes[index], member.layers);
      }
    }
    tree.update();
  }

  #closeGaps(): void {
    const tree = this.#tree;
    this.#thinnedLayers = 0;
    if (tree.count >= LEAST_FILL * tree.end) return;
    tree.clear();
    const members = [...this.#members.values()];
    for (const member of members) member.boxes.length = 0;
    this.#place(members);
  }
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
