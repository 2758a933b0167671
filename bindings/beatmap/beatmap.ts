import type { Arena } from '../core/arena.js';
import { expectArray, expectChoice, expectNumber, expectString, mustBe } from '../core/arguments.js';
import { KinevoxError } from '../core/errors.js';
import type { CurrentBases } from './bases.js';
import { type Arc, arcCurveAt } from './flight/arcs.js';
import type { Jumps } from './flight/jumps.js';
import { type CompiledBeatmap, compileBeatmap, type Stage } from './frame/compile.js';
import { type BeatmapFrame, MATRIX_FLOATS, writeFrame, writeMatrices } from './frame/frames.js';
import { Scenery, type SceneryTarget } from './frame/scenery.js';
import { countMostLive } from './frame/tree.js';
import type { EnvironmentStatement } from './load/environment.js';
import { readModel } from './load/load.js';
import { type BeatmapObject, type Model, PLAYER_TARGETS, type PlayerTarget, type Prefab } from './load/model.js';
import type { ObjectList } from './load/object-list.js';
import { type BeatmapOptions, readOptions } from './load/options.js';
import type { BeatmapCounts, Diagnostic } from './load/report.js';
import { eventAt, pathAt, valueAt } from './timing/channel.js';
import { channelName, listProperties, type TrackProperty } from './track-properties.js';

/** The infinities pass: they stand for before and after everything. */
function expectTime(name: string, value: unknown): void {
  expectNumber(name, value);
  if (Number.isNaN(value)) throw new RangeError(mustBe(name, 'a number other than NaN', value));
}

/**
 * A loaded difficulty, made by `loadBeatmap`. Every value is a function of the beat and the current bases, so beats can
 * be asked for in any order. Properties go by their v3 names, whatever the file's version.
 */
export class Beatmap {
  /** The major version of the file. */
  readonly version: 2 | 3 | 4;
  /** The names of the tracks that exist. */
  readonly tracks: string[];
  readonly diagnostics: Diagnostic[];
  readonly counts: BeatmapCounts;
  /** The beat at which the last object has left and the last event has played once. */
  readonly lastBeat: number;
  /**
   * Where a scrub bar ends: with the song if its length is known. Else when the last event has started and the last
   * object would have left without `time`.
   */
  readonly endBeat: number;
  /** The largest `count` of any frame; 0 without a BPM. */
  readonly maxLiveObjects: number;
  /** Chroma's environment statements, in file order. */
  readonly environment: EnvironmentStatement[];
  /** Vivify's prefabs, in the order in which they appear. */
  readonly prefabs: Prefab[];
  readonly #model: Model;
  readonly #objects: ObjectList;
  readonly #arcs: ReadonlyMap<number, Arc>;
  readonly #jumps: Jumps;
  readonly #bases: CurrentBases;
  readonly #scenery: Scenery;
  readonly #followsHead: boolean;
  /** Compiled for the first frame, so that checking a map needs no WebAssembly. */
  #stage: Stage | undefined;
  #compiled: CompiledBeatmap | undefined;
  /** By `out`, so that a frame's indices hold for as long as its instances. */
  readonly #objectIndices = new WeakMap<Float32Array, Uint32Array<ArrayBuffer>>();

  /** The same as `loadBeatmap`. */
  constructor(difficulty: string | Uint8Array | object, options: BeatmapOptions = {}) {
    const settings = readOptions(options);
    const { model, bodies, movers, objects, arcs, jumps, pieces, bases, report, lastClock, endClock } = readModel(
      difficulty,
      settings,
    );
    this.#model = model;
    this.#objects = objects;
    this.#arcs = arcs;
    this.#jumps = jumps;
    this.#bases = bases;
    this.#followsHead = settings.isGame;
    this.version = model.version;
    this.tracks = [...model.tracks.keys()];
    this.diagnostics = report.diagnostics;
    this.counts = report.counts;
    this.lastBeat = model.tempo.beatAt(lastClock);
    this.endBeat = model.tempo.beatAt(endClock);
    this.maxLiveObjects = countMostLive(bodies);
    this.environment = pieces.map(({ statement }) => statement);
    this.prefabs = [...model.timeline.prefabs.keys()];
    this.#scenery = new Scenery(model, pieces, bases, settings.arena);
    this.#stage = { bodies, movers, jumps, maxLiveObjects: this.maxLiveObjects, playerHeight: settings.playerHeight };
    if (settings.arena !== undefined) this.#compile(settings.arena);
  }

  /**
   * Notes, bombs and walls, list by list as in the file, fake ones included; then arcs, the links of chains and
   * geometry. The list is made on first use.
   */
  get objects(): BeatmapObject[] {
    return this.#objects.all(this.#model.tempo);
  }

  /**
   * What AnimateTrack or AnimateComponent has made of a property at a beat, in the units of the file. Rotations are
   * quaternions x, y, z, w. Undefined while it is unset, and for a track that does not exist.
   * @throws RangeError if tracks have no such property, or `beat` is NaN.
   * @example
   * beatmap.trackValue('ring', 'scale', 12.5);
   */
  trackValue(track: string, property: string, beat: number): number[] | undefined {
    expectString('track', track);
    const name = channelName(property, 'track');
    return valueAt(this.#model.tracks.get(track)?.values.get(name), this.#clockAt(beat), this.#model.curves);
  }

  /**
   * The path that AssignPathAnimation has given a track at a beat, for an object at `life`: 0 at its spawn, 1 at its
   * end. Otherwise as `trackValue`.
   */
  pathValue(track: string, property: string, beat: number, life: number): number[] | undefined {
    expectString('track', track);
    const name = channelName(property, 'path');
    expectTime('life', life);
    return pathAt(this.#model.tracks.get(track)?.paths.get(name), this.#clockAt(beat), life, this.#model.curves);
  }

  /** The properties that events animate on a track. Empty for a track that does not exist. */
  trackProperties(track: string): TrackProperty[] {
    expectString('track', track);
    const found = this.#model.tracks.get(track);
    return found === undefined ? [] : listProperties(found, this.#model.tempo);
  }

  /**
   * What Vivify's events have made of a value at a beat, or undefined before the first of them.
   * @param target A material's asset path, an animator's id, `global`, `renderSettings` or `qualitySettings`.
   * @param property The `id` of the property, or the name of the setting.
   */
  vivifyValue(target: string, property: string, beat: number): number[] | undefined {
    expectString('target', target);
    expectString('property', property);
    return valueAt(this.#model.timeline.vivify.get(target)?.get(property), this.#clockAt(beat), this.#model.curves);
  }

  /** The track that AssignFogTrack has put the fog on at a beat, if any. */
  fogTrack(beat: number): string | undefined {
    const { timeline } = this.#model;
    const event = eventAt(timeline.fog, this.#clockAt(beat));
    return event && timeline.fogTracks[event.curve];
  }

  /**
   * One instance for each live object. `instances` is the filled part of `out`, or else a new array.
   * The next call with the same `out` reuses `objects` too.
   * @throws KinevoxError `bpm-missing` if the beatmap was loaded without a BPM.
   * @throws RangeError if `beat` is NaN, or, before anything is written, if `out` is too small.
   * @example
   * const out = new Float32Array(beatmap.maxLiveObjects * INSTANCE_FLOATS);
   * device.queue.writeBuffer(buffer, 0, beatmap.frame(beat, out).instances);
   */
  frame(beat: number, out?: undefined): BeatmapFrame;
  frame<Out extends Float32Array>(beat: number, out?: Out): BeatmapFrame<Float32Array<Out['buffer']>>;
  frame(beat: number, out?: Float32Array): BeatmapFrame<Float32Array> {
    const clock = this.#clockAt(beat);
    this.#bpm();
    const jump = this.#jumps.at(clock);
    const head = this.#followsHead ? this.#bases.head : undefined;
    if (out === undefined) return writeFrame(this.#compile(), clock, jump, head);
    expectArray('out', out, 'Float32Array');
    let indices = this.#objectIndices.get(out);
    if (indices === undefined) {
      indices = new Uint32Array(this.maxLiveObjects);
      this.#objectIndices.set(out, indices);
    }
    return writeFrame(this.#compile(), clock, jump, head, out, indices);
  }

  /**
   * The control points of an arc at a beat, as x, y, z in the space of its instance: 4 for one cubic Bézier curve, or
   * 7 for two that share the middle point.
   * @param object The arc's index in `objects`.
   * @throws RangeError if that is no arc.
   */
  arcCurve(object: number, beat: number): Float32Array<ArrayBuffer> {
    expectNumber('object', object);
    const arc = this.#arcs.get(object);
    if (arc === undefined) throw new RangeError(mustBe('object', 'the index of an arc', object));
    const clock = this.#clockAt(beat);
    this.#bpm();
    return arcCurveAt(arc, clock, this.#jumps, this.#model.curves);
  }

  /**
   * The column-major world matrix of a part of the player, or undefined until AssignPlayerToTrack has put that part on
   * a track. The head and the hands hang under the root. Objects do not follow the player, so this is for the camera.
   */
  playerMatrix(beat: number, target: PlayerTarget = 'Root'): Float32Array<ArrayBuffer> | undefined {
    expectChoice('target', target, PLAYER_TARGETS);
    const clock = this.#clockAt(beat);
    const { players, nodes } = this.#model.timeline;
    const node = players.get(target);
    const firstOnTrack = node === undefined ? undefined : nodes[node].stints[1];
    if (firstOnTrack === undefined || clock < firstOnTrack.start) return undefined;
    const compiled = this.#compile();
    return writeMatrices(
      compiled,
      compiled.players[PLAYER_TARGETS.indexOf(target)],
      clock,
      new Float32Array(MATRIX_FLOATS),
    );
  }

  /**
   * The column-major world matrix, through its parents, of something that has no static pose and has been on `track`
   * from the start. Undefined for a track that does not exist.
   */
  trackMatrix(track: string, beat: number): Float32Array<ArrayBuffer> | undefined {
    expectString('track', track);
    const clock = this.#clockAt(beat);
    return this.#model.tracks.has(track) ? this.#scenery.matrices([track], clock) : undefined;
  }

  /**
   * 16 floats for each target: a track, as in `trackMatrix`, or an entry of `environment` or `prefabs`, whose static
   * pose and tracks all count. Returns the filled part of `out`, or else a new array.
   *
   * A track's values replace the static pose, and local ones win over `position` and `rotation`. Those two are in world
   * space, and are written only while the track changes; in between, the transform rides along with its parent.
   * @throws RangeError, before anything is written, for a target that this beatmap lacks, or if `out` is too small.
   * @example
   * device.queue.writeBuffer(buffer, 0, beatmap.trackMatrices(beatmap.prefabs, beat, out));
   */
  trackMatrices(targets: readonly SceneryTarget[], beat: number, out?: undefined): Float32Array<ArrayBuffer>;
  trackMatrices<Out extends Float32Array>(
    targets: readonly SceneryTarget[],
    beat: number,
    out?: Out,
  ): Float32Array<Out['buffer']>;
  trackMatrices(targets: readonly SceneryTarget[], beat: number, out?: Float32Array): Float32Array {
    if (!Array.isArray(targets)) throw new TypeError(mustBe('targets', 'an array', targets));
    if (out !== undefined) expectArray('out', out, 'Float32Array');
    return this.#scenery.matrices(targets, this.#clockAt(beat), out);
  }

  /**
   * The time in the song at a beat, through all BPM changes.
   * @throws KinevoxError `bpm-missing`. So does `beatAt`.
   */
  secondsAt(beat: number): number {
    return (this.#clockAt(beat) * 60) / this.#bpm();
  }

  /** The reverse of `secondsAt`. */
  beatAt(seconds: number): number {
    expectTime('seconds', seconds);
    return this.#model.tempo.beatAt((seconds * this.#bpm()) / 60);
  }

  /**
   * Sets a base for all later values and frames, also one that the map had filled in. Rotations are Euler degrees.
   *
   * `baseHeadPosition` is in world space, and also moves the game's placement: notes look at it, and all that flies
   * follows its steps along the lane. Until it is set, the player stands still.
   * @throws RangeError if `name` is not a base, or `values` has the wrong length.
   */
  setBase(name: string, values: ArrayLike<number>): void {
    this.#expectAlive();
    this.#bases.set(name, values);
  }

  /**
   * Moves smoothed bases, such as `baseHeadPosition.s5`, on by one frame. Until the first call they equal their source.
   * @throws RangeError if `seconds` is negative or not finite.
   */
  advance(seconds: number): void {
    this.#expectAlive();
    this.#bases.advance(seconds);
  }

  /** Throws once the arena has been reset. */
  #expectAlive(): void {
    this.#compiled?.image.address();
  }

  /** Also brings the song's time, which curves may read, to that beat. */
  #clockAt(beat: number): number {
    expectTime('beat', beat);
    this.#expectAlive();
    const clock = this.#model.tempo.clockAt(beat);
    this.#bases.moveTo(clock);
    return clock;
  }

  #bpm(): number {
    const { bpm } = this.#model.tempo;
    if (bpm !== undefined) return bpm;
    throw new KinevoxError(
      'bpm-missing',
      "This needs the song's BPM, which is in Info.dat: pass it to loadBeatmap as the option bpm",
    );
  }

  #compile(arena?: Arena): CompiledBeatmap {
    this.#compiled ??= compileBeatmap(this.#model, this.#stage as Stage, this.#bases, arena);
    this.#stage = undefined;
    return this.#compiled;
  }
}

/**
 * Loads a v2, v3 or v4 difficulty from its JSON text, the bytes of that text, or the parsed object, which is left
 * unchanged. Whatever the game would drop is dropped and listed in `diagnostics`; it does not fail the load.
 * @throws KinevoxError `invalid-json`, `not-a-difficulty`, `unsupported-version`, or the code of a limit.
 * @example
 * const [entry] = (await openMapZip(await readFile('my-map.zip'))).difficulties;
 * const beatmap = loadBeatmap(await entry.read(), entry);
 * @example
 * const beatmap = loadBeatmap(await readFile('ExpertPlusStandard.dat'), { bpm: 128, njs: 16, offset: -0.5 });
 */
export function loadBeatmap(difficulty: string | Uint8Array | object, options?: BeatmapOptions): Beatmap {
  return new Beatmap(difficulty, options);
}
