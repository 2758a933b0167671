// What a suite declares. Suites also run in a browser, so they import nothing from `node:`.

export type Role =
  /** kinevox as its ratios are stated: with default settings, on ordinary arrays. Exactly one per workload. */
  | 'kinevox'
  /** kinevox with what a user may opt into: an arena, or `reuse` where its name says so. */
  | 'optIn'
  /** kinevox on the same work, laid out in another way that its name tells. */
  | 'variant'
  /** A loop over kinevox's one-value path. */
  | 'single'
  /** The fastest pure JavaScript we can write. */
  | 'js'
  | 'peer'
  /** A plain copy of the same bytes: the limit, not a rival. Its output is not compared. */
  | 'copy';

export interface Contender {
  role: Role;
  /** Shown for peers, such as `minecraft-protocol`. */
  name?: string;
  /** Does the work for one batch. Only this is timed. */
  run(batch: number): unknown;
  /** The output of the last run, in a form that all contenders of the workload share. */
  output?(): ArrayLike<number>;
  /** For a peer that is not exact: `prepare` has held its results against kinevox's, and the note says how they agree. */
  isApproximate?: boolean;
}

export interface Workload {
  /** Items in one batch. */
  items: number;
  /** Runs cycle through this many different inputs, so that the branch predictor cannot learn them. */
  batches: number;
  contenders: Contender[];
  /** Allowed difference between outputs, relative to max(1, |value|). Absent: they are identical. */
  tolerance?: number;
  /** Each run resolves to the milliseconds that count, such as the CPU time of another process. */
  isSelfTimed?: boolean;
  /** Facts to print beside the figures, such as steps per ray. */
  note?: string;
  dispose?(): void;
}

export interface Environment {
  /** Loads a package of bench/package.json. Undefined where it is not installed, and in a browser. */
  peer<Module>(specifier: string): Promise<Module | undefined>;
  /** The files of a folder of KINEVOX_CORPUS, by name. Empty without it. */
  corpus(folder: 'maps' | 'models' | 'replays' | 'gltf' | 'characters' | '.'): Promise<Map<string, Uint8Array>>;
  /** A device with default limits, or undefined without an adapter. */
  device(): Promise<{ device: GPUDevice; name: string } | undefined>;
  /** Loads three.js's renderer. Only the host that has a page offers it. */
  threeFrames?(): Promise<typeof import('../baselines/three/frames.js')>;
}

export interface Case {
  /** `part/work`, such as `lpvec3/encode-f64`. Filters match this. */
  name: string;
  /** What is measured and on which input, in one sentence for the report. */
  description: string;
  /** What one item is, in the singular. */
  unit: string;
  /** The size for the headline figure. */
  size: number;
  /** The size for `--check`, where the usual one takes too long. */
  checkSize?: number;
  /** Whether `prepare` takes every size from 1 to a million, for the batch size table. */
  sweep?: boolean;
  /** The least throughput of kinevox, as a multiple of each role's. */
  targets?: Partial<Record<Role, number>>;
  /** The same for the `optIn` contender. */
  optInTargets?: Partial<Record<Role, number>>;
  /** What a reader of the ratios must know, such as that the peer does more, and which protocol it is. */
  caveat?: string;
  /** Undefined skips the case, where it needs a corpus, a peer or an adapter that is absent. */
  prepare(size: number, environment: Environment): Workload | undefined | Promise<Workload | undefined>;
}

const UNLEARNABLE_ITEMS = 2 ** 19;
const MAX_BATCHES = 2 ** 15;

/** How many different batches of `size` items it takes to be more than a branch predictor remembers. */
export function batchesFor(size: number): number {
  return Math.min(MAX_BATCHES, Math.ceil(UNLEARNABLE_ITEMS / size));
}
