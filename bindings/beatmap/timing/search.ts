/** The index of the last item whose key is at most `limit`, or -1. The items are sorted by that key. */
export function lastAtOrBefore<Item>(items: readonly Item[], keyOf: (item: Item) => number, limit: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
