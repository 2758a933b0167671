/** Its place in a backlog. Only the backlog writes these. */
export interface Backlogged {
  /** The layers whose queries need the item's work, or 0 if there is none to do. */
  dueIn: number;
  dueAt: number;
}

/** Work that is put off until a query needs it, kept by layers so that other queries do not even look at it. */
export class Backlog<Item extends Backlogged> {
  readonly #lists = new Map<number, Item[]>();
  /** Of all items, and perhaps of some that were removed. */
  #layers = 0;

  /** Makes an item due in these layers, and no others. */
  set(item: Item, dueIn: number): void {
    if (dueIn === item.dueIn) return;
    this.remove(item);
    if (dueIn === 0) return;
    let list = this.#lists.get(dueIn);
    if (list === undefined) {
      list = [];
      this.#lists.set(dueIn, list);
    }
    item.dueIn = dueIn;
    item.dueAt = list.push(item) - 1;
    this.#layers |= dueIn;
  }

  remove(item: Item): void {
    if (item.dueIn === 0) return;
    const list = this.#lists.get(item.dueIn) as Item[];
    const last = list.pop() as Item;
    if (last !== item) list[item.dueAt] = last;
    last.dueAt = item.dueAt;
    if (list.length === 0) this.#lists.delete(item.dueIn);
    item.dueIn = 0;
  }

  isDue(layers: number): boolean {
    return (this.#layers & layers) !== 0;
  }

  /** Removes and returns the items that are due in any of the layers. */
  take(layers: number): Item[] {
    const taken: Item[] = [];
    this.#layers = 0;
    for (const [dueIn, list] of this.#lists) {
      if ((dueIn & layers) === 0) {
        this.#layers |= dueIn;
        continue;
      }
      this.#lists.delete(dueIn);
      for (const item of list) {
        item.dueIn = 0;
        taken.push(item);
      }
    }
    return taken;
  }
}
