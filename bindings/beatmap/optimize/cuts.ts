// Finds where items of arrays lie in a valid JSON text, in one pass however many there are.
import { BACKSLASH, BRACE_BIT, CLOSE_BRACE, OPEN_BRACE, QUOTE } from '../files/json.js';
import type { JsonPath } from '../format/values.js';
import type { Range, Source } from './source.js';

const SPACE = 0x20;
const COMMA = 0x2c;
const COLON = 0x3a;

/** An array, and those of its items that stay. The last one must. */
export interface Removal {
  path: JsonPath;
  kept: readonly number[];
}

/** The paths of the removals, merged. */
interface PathNode {
  children?: Map<string | number, PathNode>;
  /** Where the value starts. Of a repeated name the last one counts, as for JSON.parse. */
  start: number;
}

class Scanner {
  index = 0;

  constructor(readonly source: Source) {}

  #skipString(): void {
    const { unitAt } = this.source;
    let index = this.index + 1;
    while (unitAt(index) !== QUOTE) index += unitAt(index) === BACKSLASH ? 2 : 1;
    this.index = index + 1;
  }

  #skipSeparators(): void {
    const isSeparator = (unit: number) => unit <= SPACE || unit === COMMA || unit === COLON;
    while (isSeparator(this.source.unitAt(this.index))) this.index++;
  }

  /** Stops at the comma or closing bracket that follows the value. */
  skipValue(): void {
    const { unitAt } = this.source;
    for (let depth = 0; ; ) {
      const unit = unitAt(this.index);
      const closes = (unit | BRACE_BIT) === CLOSE_BRACE;
      if (depth === 0 && (closes || unit === COMMA)) return;
      if (closes) depth--;
      else if ((unit | BRACE_BIT) === OPEN_BRACE) depth++;
      if (unit === QUOTE) this.#skipString();
      else this.index++;
    }
  }

  /** Calls `visit` at the start of each member of the object or array here. It must move past that member. */
  members(visit: (step: string | number) => void): void {
    const isObject = this.source.unitAt(this.index++) === OPEN_BRACE;
    this.#skipSeparators();
    for (let count = 0; (this.source.unitAt(this.index) | BRACE_BIT) !== CLOSE_BRACE; count++) {
      visit(isObject ? this.#readName() : count);
      this.#skipSeparators();
    }
    this.index++;
  }

  #readName(): string {
    const start = this.index;
    this.#skipString();
    const name: string = JSON.parse(this.source.text(start, this.index));
    this.#skipSeparators();
    return name;
  }

  locate(node: PathNode | undefined): void {
    if (node) node.start = this.index;
    const children = (this.source.unitAt(this.index) | BRACE_BIT) === OPEN_BRACE ? node?.children : undefined;
    if (children) this.members((step) => this.locate(children.get(step)));
    else this.skipValue();
  }
}

function addPath(root: PathNode, path: JsonPath): PathNode {
  let node = root;
  for (const step of path) {
    node.children ??= new Map();
    const child = node.children.get(step) ?? { start: 0 };
    node.children.set(step, child);
    node = child;
  }
  return node;
}

/** What to cut from `source`, whose root is an object. An item goes with the comma and the space that follow it. */
export function findCuts(source: Source, removals: readonly Removal[]): Range[] {
  if (removals.length === 0) return [];
  const root: PathNode = { start: 0 };
  const nodes = removals.map(({ path }) => addPath(root, path));
  const scanner = new Scanner(source);
  while (source.unitAt(scanner.index) !== OPEN_BRACE) scanner.index++;
  scanner.locate(root);

  const cuts: Range[] = [];
  for (const [index, { kept }] of removals.entries()) {
    const starts: number[] = [];
    scanner.index = nodes[index].start;
    scanner.members(() => {
      starts.push(scanner.index);
      scanner.skipValue();
    });
    let next = 0;
    for (const item of kept) {
      if (item > next) cuts.push([starts[next], starts[item]]);
      next = item + 1;
    }
  }
  return cuts.sort((a, b) => a[0] - b[0]);
}
