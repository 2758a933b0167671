// Carries out, in one pass over the text, what was planned on the parsed file.
import { visitJson } from '../files/jsonc.js';
import type { JsonPath } from '../format/values.js';
import { shortestFloat } from './digits.js';
import { rewriterOf, type Saved } from './rewriter.js';

/** What happens to one array. Its other items and numbers stay as they are. */
export interface Change {
  /** The items that stay, in order. The last one must. All of them if absent. */
  kept?: readonly number[];
  /** By item: its new number, or for a key, its new numbers by their places. */
  numbers?: readonly (number | readonly number[] | undefined)[];
}

interface PlanNode {
  children?: Map<string | number, PlanNode>;
  change?: Change;
  /** The edits made for it. Of a repeated name the last counts, as for JSON.parse, so earlier ones are taken back. */
  edits?: Edit[];
}

type Edit = [start: number, end: number, replacement: string];

/** Changes by the paths of their arrays. */
export class Plan {
  readonly root: PlanNode = {};

  add(path: JsonPath, change: Change): void {
    let node = this.root;
    for (const step of path) {
      node.children ??= new Map();
      const child = node.children.get(step) ?? {};
      node.children.set(step, child);
      node = child;
    }
    node.change = change;
  }
}

/** An array or object that is being read. */
interface Level {
  node: PlanNode | undefined;
  /** The name or index of its current member. */
  step: string | number;
}

/**
 * An item is cut with the comma, space and comments that follow it.
 * @param shortensFloats Also writes each number outside the planned arrays as briefly as its 32-bit value allows.
 */
export function applyPlan(input: Saved, plan: Plan, shortensFloats: boolean): string | Uint8Array<ArrayBuffer> {
  const { text, replace, finish } = rewriterOf(input);
  const otherEdits: Edit[] = [];
  const changed = new Set<PlanNode>();
  const levels: Level[] = [];
  /** The planned array that is open, with how many of its kept items have begun, and where an open cut starts. */
  let open: { change: Change; edits: Edit[]; depth: number; keptSoFar: number; cutStart: number } | undefined;

  function onValue(offset: number): PlanNode | undefined {
    const level = levels.at(-1);
    if (level === undefined) return plan.root;
    if (typeof level.step === 'number') level.step++;
    if (open?.change.kept !== undefined && levels.length === open.depth) {
      if (open.change.kept[open.keptSoFar] === level.step) {
        if (open.cutStart >= 0) open.edits.push([open.cutStart, offset, '']);
        open.cutStart = -1;
        open.keptSoFar++;
      } else if (open.cutStart < 0) open.cutStart = offset;
    }
    return level.node?.children?.get(level.step);
  }

  function plannedNumber({ change, depth, cutStart }: NonNullable<typeof open>): number | undefined {
    const item = cutStart < 0 ? change.numbers?.[levels[depth - 1].step as number] : undefined;
    if (typeof item === 'number') return levels.length === depth ? item : undefined;
    return levels.length === depth + 1 ? item?.[levels[depth].step as number] : undefined;
  }

  const onEnd = () => {
    if (levels.length === open?.depth) open = undefined;
    levels.pop();
  };
  if (plan.root.children !== undefined || shortensFloats) {
    visitJson(text, {
      onObjectBegin: (offset) => void levels.push({ node: onValue(offset), step: '' }),
      onArrayBegin(offset) {
        const node = onValue(offset);
        levels.push({ node, step: -1 });
        if (node?.change === undefined) return;
        node.edits = [];
        changed.add(node);
        open = { change: node.change, edits: node.edits, depth: levels.length, keptSoFar: 0, cutStart: -1 };
      },
      onObjectEnd: onEnd,
      onArrayEnd: onEnd,
      onObjectProperty(name) {
        levels[levels.length - 1].step = name;
      },
      onLiteralValue(value, offset, length) {
        onValue(offset);
        if (typeof value !== 'number' || length === 1) return;
        const number = open ? plannedNumber(open) : shortensFloats ? shortestFloat(value) : undefined;
        if (number === undefined || !Number.isFinite(number) || `${number}`.length >= length) return;
        (open?.edits ?? otherEdits).push([offset, offset + length, `${number}`]);
      },
    });
  }
  const edits = otherEdits.concat([...changed].flatMap((node) => node.edits ?? []));
  for (const edit of edits.sort((a, b) => a[0] - b[0])) replace(...edit);
  return finish();
}
