const UNKNOWN = -1;

/** 1 for `root` and all nodes below it, and 0 for the others. */
export function subtreeMask(parents: Int32Array, root: number): Float32Array<ArrayBuffer> {
  const mask = new Float32Array(parents.length).fill(UNKNOWN);
  mask[root] = 1;
  for (let start = 0; start < parents.length; start++) {
    let known = start;
    while (known >= 0 && mask[known] === UNKNOWN) known = parents[known];
    for (let node = start; node !== known; node = parents[node]) mask[node] = known < 0 ? 0 : mask[known];
  }
  return mask;
}
