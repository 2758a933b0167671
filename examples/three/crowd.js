// Opens a dropped .glb as a crowd, in either renderer. docs/three.md says how to start it.
import { InstancedCrowd } from 'kinevox/three';
import { Box3, Matrix4, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Stage } from './stage.js';

/** Every model is scaled to one unit, and stands so far from its neighbours. */
const SPACING = 1.2;

const [form] = document.forms;
const status = /** @type {HTMLElement} */ (document.getElementById('status'));
const stage = new Stage(/** @type {HTMLElement} */ (document.querySelector('main')));
const capacity = Number(form.count.max);

/** @type {{ crowd: InstancedCrowd, model: import('three').Object3D, fit: Matrix4, name: string, warnings: string[] } | undefined} */
let shown;
let playing = { clips: new Uint32Array(), times: new Float32Array(), placements: new Float32Array(), loop: true };

/** Stands a model on the floor, one unit large. @param {import('three').Object3D} model */
function fitOf(model) {
  model.updateMatrixWorld(true);
  const box = new Box3().setFromObject(model, true);
  const scale = 1 / (Math.max(...box.getSize(new Vector3())) || 1);
  const foot = box.getCenter(new Vector3()).setY(box.min.y);
  return new Matrix4().makeScale(scale, scale, scale).setPosition(foot.multiplyScalar(-scale));
}

function arrange() {
  if (shown === undefined || !form.reportValidity()) return;
  const { crowd, fit, name, warnings } = shown;
  const [count, clip] = [form.count.valueAsNumber, Number(form.clip.value)];
  const side = Math.ceil(Math.sqrt(count));
  const placements = new Float32Array(16 * count);
  for (let i = 0; i < count; i++) {
    const [x, z] = [i % side, Math.floor(i / side)].map((place) => SPACING * (place - (side - 1) / 2));
    new Matrix4()
      .makeTranslation(x, 0, z)
      .multiply(fit)
      .toArray(placements, 16 * i);
  }
  const clips = Uint32Array.from({ length: count }, (_, i) => (clip < 0 ? i % crowd.rig.durations.length : clip));
  playing = { clips, times: new Float32Array(count), placements, loop: true };
  stage.frame(SPACING * side);
  status.textContent = [`${name}: characters ${count}, draws ${crowd.meshes.length}`, ...warnings].join('\n');
}

/** A crowd leaves the model's own materials and textures alone. @param {import('three').Object3D} model */
function disposeOfMaterials(model) {
  model.traverse((object) => {
    for (const material of [Reflect.get(object, 'material') ?? []].flat()) {
      for (const value of Object.values(material)) if (value?.isTexture) value.dispose();
      material.dispose();
    }
  });
}

/** @param {File} file */
async function open(file) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const bytes = await file.arrayBuffer();
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== 'glTF') throw new Error('it is not a .glb file');
  const { scene: model, animations } = await loader.parseAsync(bytes, '');
  model.traverse((object) => Object.assign(object, { castShadow: true, receiveShadow: true }));
  /** @type {string[]} */
  const warnings = [];
  const crowd = new InstancedCrowd(model, animations, capacity, { onWarning: (message) => warnings.push(message) });
  if (stage.renderer) await crowd.prepare(stage.renderer);
  if (shown) {
    shown.crowd.dispose();
    disposeOfMaterials(shown.model);
  }
  shown = { crowd, model, fit: fitOf(model), name: file.name, warnings };
  stage.scene.add(crowd);
  form.clip.replaceChildren(form.clip.options[0], ...animations.map(({ name }, i) => new Option(name, String(i))));
  if (!form.checkValidity()) form.count.value = form.count.defaultValue;
  arrange();
}

/** One thing at a time, so that a slow file cannot replace a later one. */
let queue = Promise.resolve();
/** @param {string} failure @param {() => Promise<void>} work */
function attempt(failure, work) {
  queue = queue.then(work).catch((error) => {
    status.textContent = `${failure}: ${error.message}`;
  });
}

/** @param {FileList | undefined} files */
function openOne(files) {
  const [file, other] = files ?? [];
  if (other) status.textContent = 'Drop one file at a time.';
  else if (file) attempt(`${file.name} cannot be shown`, () => open(file));
}

const startRenderer = () => attempt(`${form.renderer.value} cannot start`, () => stage.start(form.renderer.value));

stage.onStart = (renderer) => shown?.crowd.prepare(renderer);
stage.onFrame = (seconds) => {
  for (let i = 0; i < playing.times.length; i++) playing.times[i] = seconds + 0.37 * i;
  shown?.crowd.update(playing);
};
form.file.addEventListener('change', () => openOne(form.file.files));
form.renderer.addEventListener('change', startRenderer);
form.count.addEventListener('change', arrange);
form.clip.addEventListener('change', arrange);
form.addEventListener('submit', (event) => event.preventDefault());
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  openOne(event.dataTransfer?.files);
});
startRenderer();
