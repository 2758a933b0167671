import { GpuScene } from 'kinevox/gpu';
import type { Replay } from 'kinevox/minecraft';
import { type Camera, pixelRay, type VoxelScene } from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';
import type { GpuView } from '../shell/device.js';
import { element, formatCount, setText, showMessage } from '../shell/dom.js';
import { type GivenFile, leftOutNotice } from '../shell/given-files.js';
import { letterOf, watchKeys } from '../shell/keys.js';
import { Screen } from '../shell/screen.js';
import { formatClock, Transport } from '../shell/transport.js';
import { AERIAL_MODES } from '../world/cameras.js';
import { Controls, type Motion } from '../world/controls.js';
import { Viewpoint } from '../world/viewpoint.js';
import { Follower } from './follower.js';
import { loadReplay } from './loading.js';
import { drawMarks } from './marks.js';

const LIGHT = {
  sun: { direction: [-0.55, 0.8, 0.25] },
  sky: { zenith: 0x3c82e0, horizon: 0xcfe4f6, ground: 0x8fb0d4 },
};
const AIRSPACE = { isLandscape: true, confine() {} };
const FOV = 45;
/** Until the recording has something to look at. */
const NOWHERE = { position: [0, 80, 40], target: [0, 64, 0], up: [0, 1, 0], fov: FOV };
/** A server takes about this long to send the chunks around a player, so a replay is first shown then. */
const SETTLING_MS = 1000;
const [SOLID_LAYER, ENTITY_LAYER] = [1, 4];
/** The camera can be zoomed out to five times its first distance, which should be far even if it starts in a cave. */
const LEAST_RANGE = 100;

const isChecked = (id: string) => element<HTMLInputElement>(id).checked;
const choice = (id: string) => element<HTMLSelectElement>(id).value;
const travels = ({ ahead, left, rise, panX, panY }: Motion) => Boolean(ahead || left || rise || panX || panY);

/** A camera that following has dragged into a block comes forward to the first wall. */
function outsideBlocks(scene: VoxelScene, camera: Required<Camera>): Required<Camera> {
  const [eye, target] = [Array.from(camera.position), Array.from(camera.target)];
  const back = vec3n.subtract(eye, target);
  const rays = Float64Array.of(...eye, 0, ...back, 0, ...target, Infinity, ...back, 0);
  const [inside, free] = scene.raycast(rays, undefined, { layers: SOLID_LAYER }).t;
  if (inside > 0 || free === 0) return camera;
  return { ...camera, position: vec3n.addScaled(target, vec3n.normalize(back), 0.9 * free) };
}

export class ReplayView implements GpuView {
  readonly #canvas = element<HTMLCanvasElement>('replay-canvas');
  readonly #transport = new Transport('replay', { step: 1000, leap: 30_000 });
  readonly #controls = new Controls(this.#canvas, (event) => this.#tap(event), 'replay');
  readonly #follower = new Follower();
  #replay?: Replay;
  /** Undefined until there is something to frame. */
  #view?: Viewpoint;
  #camera: Required<Camera> = NOWHERE;
  #screen?: Screen;
  #gpu?: GpuScene;
  /** The settings of the last picture, and of the marks over it. */
  #drawn = { picture: '', marks: '' };

  constructor() {
    element('replay-camera').append(...Object.keys(AERIAL_MODES).map((name) => new Option(name)));
    element('replay-reset').onclick = () => this.#reset();
    element('replay-open').onclick = () => element('open').click();
    watchKeys('replay', (event) => {
      if (letterOf(event) === 'R') this.#reset();
      return letterOf(event) === 'R';
    });
  }

  /** The replay that is shown stays if this one cannot be read. */
  async open(files: GivenFile[]): Promise<void> {
    const [file] = files.filter(({ kind }) => kind === 'replay');
    // The JSON files beside a recording are its own.
    const more = files.filter((other) => other !== file && other.kind !== undefined && !/\.json$/i.test(other.name));
    const { replay, notices = [] } = (await loadReplay(file, files)) ?? {};
    if (!replay) return;
    const { durationMs, startMs } = replay;
    await replay.seek(startMs + SETTLING_MS);
    const gpu = this.#screen && new GpuScene(this.#screen.device, replay.world.scene);
    this.#gpu?.destroy();
    [this.#replay, this.#gpu] = [replay, gpu];
    this.#drawn = { picture: '', marks: '' };
    this.#reset();
    this.#transport.setTimeline({
      length: durationMs,
      loops: false,
      after: (time, seconds) => time + 1000 * seconds * Number(choice('replay-speed')),
      label: (time) => `${formatClock(time / 1000)}.${Math.floor(time / 100) % 10} / ${formatClock(durationMs / 1000)}`,
    });
    this.#transport.seek(replay.timeMs);
    setText('replay-title', file.name.slice(file.name.lastIndexOf('/') + 1));
    element('replay').classList.add('opened');
    showMessage([...notices, ...(more.length > 0 ? [leftOutNotice(more)] : [])].join('\n'), 'warning');
  }

  attach(device: GPUDevice): void {
    this.#screen = new Screen(this.#canvas, device);
    this.#gpu?.destroy();
    this.#gpu = this.#replay && new GpuScene(device, this.#replay.world.scene);
  }

  async frame(seconds: number): Promise<void> {
    const [replay, screen, gpu] = [this.#replay, this.#screen, this.#gpu];
    if (!replay || !screen || !gpu) return;
    this.#transport.advance(seconds);
    if (this.#transport.position !== replay.timeMs) await replay.seek(this.#transport.position);
    // Another file or device may have come meanwhile, here and below.
    if (gpu !== this.#gpu) return;
    // Poses count too, so nothing has moved if nothing is uploaded.
    const bytes = gpu.sync();
    const target = { width: 1, height: 1, format: navigator.gpu.getPreferredCanvasFormat() };
    await gpu.prepare({ ...LIGHT, camera: this.#camera }, target);
    if (gpu !== this.#gpu) return;

    const entities = replay.entities();
    const row = this.#follower.update(replay, entities);
    const followed = Array.from(row < 0 ? [] : entities.shownPosition.subarray(3 * row, 3 * row + 3));
    if (row >= 0) followed[1] += 0.8 * entities.size[2 * row + 1];
    const camera = this.#moveCamera(replay, this.#controls.take(seconds), followed);

    const picture = JSON.stringify(camera);
    const shows = {
      names: isChecked('replay-names'),
      trails: isChecked('replay-trails'),
      arrows: isChecked('replay-arrows'),
    };
    const marks = JSON.stringify([picture, shows, replay.timeMs, this.#canvas.clientWidth, this.#canvas.clientHeight]);
    if (marks !== this.#drawn.marks) drawMarks(element('replay-marks'), replay, entities, camera, shows);
    const hasChanged = bytes > 0 || picture !== this.#drawn.picture;
    this.#drawn = { picture, marks };
    setText('replay-chunks', formatCount(replay.world.chunks().length));
    setText('replay-entities', formatCount(entities.count));
    setText('replay-place', Array.from(camera.target, Math.floor).join(', '));
    await screen.frame(hasChanged, (texture) => gpu.render({ ...LIGHT, camera }, texture));
  }

  /** Moving the camera, as against turning it, ends the following. */
  #moveCamera(replay: Replay, motion: Motion, followed: number[]): Required<Camera> {
    this.#view ??= this.#home(replay);
    const view = this.#view;
    if (!view) return NOWHERE;
    if (travels(motion)) this.#follower.release();
    const isFollowing = !travels(motion) && followed.length > 0 && followed.every((at) => Math.abs(at) < 2 ** 30);
    AERIAL_MODES[isFollowing ? 'Orbit' : choice('replay-camera')](view, motion, AIRSPACE);
    if (isFollowing) view.target = [followed[0], followed[1], followed[2]];
    this.#camera = isFollowing ? outsideBlocks(replay.world.scene, view.camera) : view.camera;
    return this.#camera;
  }

  #home(replay: Replay): Viewpoint | undefined {
    const aspect = Math.max(1, this.#canvas.clientWidth) / Math.max(1, this.#canvas.clientHeight);
    const camera = replay.camera({ aspect: Math.max(aspect, 1), fov: FOV });
    if (!camera) return undefined;
    const [eye, target] = [Array.from(camera.position), Array.from(camera.target)];
    const distance = vec3n.distance(eye, target);
    const view = new Viewpoint({ ...camera, position: vec3n.lerp(target, eye, LEAST_RANGE / distance) });
    view.distance = distance;
    return view;
  }

  #reset(): void {
    this.#controls.forget();
    this.#view = undefined;
    this.#follower.reset();
  }

  /** A tap on an entity follows it. Players are marked through walls, and others count only where they can be seen. */
  #tap({ offsetX, offsetY }: PointerEvent): void {
    const replay = this.#replay;
    if (!replay) return;
    const ray = pixelRay(
      this.#camera,
      { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight },
      offsetX,
      offsetY,
    );
    const { entityId, instance } = replay.entities();
    const entityHit = (layers: number): number | undefined => {
      const [hit] = replay.world.scene.raycast(ray, undefined, { layers }).grid;
      return hit < 0 ? undefined : entityId[instance.indexOf(hit)];
    };
    const nearest = entityHit(ENTITY_LAYER);
    const isPlayer = replay.players().some((player) => player.entityId === nearest);
    const chosen = isPlayer ? nearest : entityHit(SOLID_LAYER | ENTITY_LAYER);
    if (chosen !== undefined) this.#follower.choose(replay, chosen);
  }
}
