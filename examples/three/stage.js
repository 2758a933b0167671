// A floor in the sun, a camera to drag, and either renderer. Nothing here is particular to kinevox.
import {
  Color,
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  Scene,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

export class Stage {
  scene = new Scene();
  /** Called before each frame. @type {(seconds: number) => void} */
  onFrame = () => {};
  /** Awaited before a new renderer's first frame. @type {(renderer: object) => Promise<void> | undefined} */
  onStart = () => undefined;
  #camera = new PerspectiveCamera(40);
  #floor = new Mesh(new PlaneGeometry().rotateX(-Math.PI / 2), new MeshLambertMaterial({ color: 0x7f9070 }));
  #sun = new DirectionalLight();
  #width = 1;
  /** @type {WebGLRenderer | import('three/webgpu').WebGPURenderer | undefined} */
  #renderer;
  #holder;
  #controls;

  /** @param {HTMLElement} holder The canvas fills it. */
  constructor(holder) {
    this.#holder = holder;
    this.#controls = new OrbitControls(this.#camera, holder);
    this.#floor.receiveShadow = true;
    this.scene.background = new Color(0x203048);
    this.scene.add(this.#floor, new HemisphereLight(0xffffff, 0x404040, 1.5));
    this.frame(4);
    new ResizeObserver(() => this.#fitHolder()).observe(holder);
  }

  get renderer() {
    return this.#renderer;
  }

  /** @param {string} kind `WebGLRenderer` or `WebGPURenderer`, which is downloaded only when it is chosen. */
  async start(kind) {
    const renderer =
      kind === 'WebGLRenderer'
        ? new WebGLRenderer({ antialias: true })
        : await new (await import('three/webgpu')).WebGPURenderer({ antialias: true }).init();
    await this.onStart(renderer);
    this.#renderer?.setAnimationLoop(null);
    this.#renderer?.dispose();
    this.#renderer = renderer;
    renderer.shadowMap.enabled = true;
    this.#holder.replaceChildren(renderer.domElement);
    this.#fitHolder();
    // A light's shadow map belongs to one renderer.
    this.#sun.removeFromParent().dispose();
    this.#sun = Object.assign(new DirectionalLight(0xffffff, 2), { castShadow: true });
    this.scene.add(this.#sun);
    this.#aimSun();
    renderer.setAnimationLoop((time) => {
      this.onFrame(time / 1000);
      renderer.render(this.scene, this.#camera);
    });
  }

  /** Fits the floor, the shadows and the camera to a square. @param {number} width */
  frame(width) {
    this.#width = width + 2;
    this.#floor.scale.setScalar(this.#width);
    this.#camera.position.set(0.3, 0.5, 1).multiplyScalar(this.#width);
    this.#controls.target.set(0, 0.4, 0);
    this.#controls.update();
    this.#aimSun();
  }

  #aimSun() {
    const { position, shadow } = this.#sun;
    const half = 0.7 * this.#width;
    position.set(-0.5, 1, 0.6).multiplyScalar(this.#width);
    shadow.mapSize.setScalar(1024);
    shadow.normalBias = this.#width / 500;
    Object.assign(shadow.camera, { left: -half, right: half, top: half, bottom: -half, far: 3 * this.#width });
    shadow.camera.updateProjectionMatrix();
  }

  #fitHolder() {
    const [width, height] = [this.#holder.clientWidth || 1, this.#holder.clientHeight || 1];
    this.#renderer?.setPixelRatio(devicePixelRatio);
    this.#renderer?.setSize(width, height);
    this.#camera.aspect = width / height;
    this.#camera.updateProjectionMatrix();
  }
}
