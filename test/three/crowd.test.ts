import * as three from 'three';
import { expect, test } from 'vitest';
import { InstancedCrowd } from '../../bindings/three/index.js';
import { generatedModel, meshesOf, named, placementsOf, play } from './models.js';

const playing = (count, time = 0.4) => ({
  clips: new Uint32Array(count),
  times: new Float32Array(count).fill(time),
  placements: placementsOf(count, 4),
});

function crowdOf(capacity, options) {
  const { root, clips } = generatedModel();
  return { root, clips, crowd: new InstancedCrowd(root, clips, capacity, options) };
}

const firstVertex = (crowd, character = 0) => crowd.getVertexPosition(0, character, 0, new three.Vector3()).toArray();

test('each mesh is one instanced mesh, with the flags of its source, and draws as many as were posed', () => {
  const { root, clips } = generatedModel();
  Object.assign(root.getObjectByName('hat'), { castShadow: true, renderOrder: 3 }).layers.set(2);
  root.visible = false;
  const crowd = new InstancedCrowd(root, clips, 9);
  expect(crowd.children).toEqual(crowd.meshes);
  expect(crowd.meshes.filter(({ visible }) => !visible).map(({ name }) => name)).toEqual(['hidden']);
  expect(crowd.getObjectByName('hat')).toMatchObject({
    castShadow: true,
    renderOrder: 3,
    layers: { mask: 4 },
    count: 0,
  });
  for (const count of [9, 2, 0]) {
    crowd.update(playing(count));
    expect(new Set(crowd.meshes.map((mesh) => mesh.count))).toEqual(new Set([count]));
  }
});

test('a frame uploads what the characters need, not what the capacity would', () => {
  const { crowd } = crowdOf(5000);
  for (const count of [5000, 100, 101, 900]) {
    crowd.update(playing(count));
    const uploaded = crowd.meshes[0].skeleton.boneTexture.image.data.length / (16 * crowd.rig.jointCount);
    expect(uploaded).toBeGreaterThan(count);
    expect(uploaded).toBeLessThan(1.5 * count);
  }
});

test('a camera that looks away culls the crowd, and one that sees its last character does not', () => {
  const { crowd } = crowdOf(50);
  crowd.update(playing(50));
  const sees = (x, z) => {
    const camera = new three.PerspectiveCamera(30, 1, 1, 20);
    camera.position.set(x, 1, z);
    camera.updateMatrixWorld();
    const matrix = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
    return new three.Frustum().setFromProjectionMatrix(matrix).intersectsObject(crowd.meshes[0]);
  };
  expect([sees(98, 10), sees(130, 10), sees(0, -150)]).toEqual([true, false, false]);
});

test('a ray meets the posed characters where it meets the model, and says which', () => {
  const { root, clips, crowd } = crowdOf(3);
  root.getObjectByName('twin').removeFromParent();
  crowd.getObjectByName('twin').removeFromParent();
  const characters = playing(3);
  crowd.update(characters);
  crowd.position.y = 5;
  crowd.updateMatrixWorld();
  const holder = new three.Group().add(root);
  holder.applyMatrix4(new three.Matrix4().fromArray(characters.placements, 32).premultiply(crowd.matrix));
  play(root, [[clips[0], 0.4]]);
  const met = new Set();
  for (let i = 0; i < 150; i++) {
    const origin = new three.Vector3(3.03 + (i % 15) / 7, 5.11 + Math.floor(i / 15) / 4, 9);
    const caster = new three.Raycaster(origin, new three.Vector3(0, 0, -1));
    const [ours, theirs] = [crowd, holder].map((object) => caster.intersectObject(object));
    expect(ours.map(({ object, instanceId }) => [object.name, instanceId])).toEqual(
      theirs.map(({ object }) => [object.name, 2]),
    );
    for (const [at, { distance }] of ours.entries()) expect(distance).toBeCloseTo(theirs[at].distance, 3);
    for (const { object } of ours) met.add(object.name);
  }
  expect([...met]).toEqual(expect.arrayContaining(['body', 'glove', 'crate']));
});

test("a clip's own `loop` wins over the crowd's", () => {
  const [held, repeated] = [false, true].map((loop) => crowdOf(1, { loop: [loop] }).crowd);
  const { crowd } = crowdOf(1);
  for (const [other, time] of [
    [held, 2],
    [repeated, 0.5],
  ]) {
    other.update({ ...playing(1, 2.5), loop: other === held });
    crowd.update(playing(1, time));
    expect(firstVertex(other)).toEqual(firstVertex(crowd));
  }
});

test('a model without clips stands in its rest pose', () => {
  const mesh = named(new three.Mesh(new three.BoxGeometry()), 'box', [1, 2, 3]);
  const crowd = new InstancedCrowd(mesh, [], 1);
  crowd.update({ clips: Uint32Array.of(0), times: Float32Array.of(1) });
  expect(firstVertex(crowd)).toEqual([1.5, 2.5, 3.5]);
});

test('what a crowd cannot draw is named, and of levels of detail the first is shown', () => {
  const box = (name, material) => named(new three.Mesh(new three.BoxGeometry(), material), name);
  const root = new three.Group().add(
    named(new three.Points(), 'sparks'),
    named(new three.InstancedMesh(new three.BoxGeometry(), undefined, 2), 'studs'),
    box('ghost', new three.ShaderMaterial()),
    new three.LOD().addLevel(box('far'), 9).addLevel(box('near'), 0),
  );
  const warnings = [];
  const crowd = new InstancedCrowd(root, [], 1, { onWarning: (message) => warnings.push(message) });
  expect(warnings.map((message) => message.match(/"(\w+)"/)[1])).toEqual(['sparks', 'studs', 'ghost']);
  expect(crowd.meshes.filter(({ visible }) => visible).map(({ name }) => name)).toEqual(['ghost', 'near']);
});

test('a bad update names its cause and changes nothing', () => {
  const { crowd } = crowdOf(3);
  expect(() => firstVertex(crowd)).toThrow('call update first');
  crowd.update(playing(2));
  const before = firstVertex(crowd, 1);
  const mirrored = playing(3, 1);
  mirrored.placements[16 + 5] *= -1;
  expect(() => crowd.update(mirrored)).toThrow('character 1 mirrors');
  expect(() => crowd.update(playing(4, 1))).toThrow('at most the capacity, 3, got 4');
  expect(() => crowd.update({ ...playing(3, 1), clips: Uint32Array.of(0, 0, 7) })).toThrow('clips[2]');
  expect(() => crowd.update({ ...playing(3, 1), placements: new Float32Array(5) })).toThrow('placements');
  expect(() => crowd.update({})).toThrow('clips must be a Uint32Array');
  expect([firstVertex(crowd, 1), crowd.meshes[0].count]).toEqual([before, 2]);
  expect(() => firstVertex(crowd, 2)).toThrow('character must be an integer from 0 to 1');
  expect(() => crowd.getVertexPosition(new three.Mesh(), 0, 0, new three.Vector3())).toThrow('a mesh of the model');
});

test('bad models and capacities are refused', () => {
  const { root, clips } = generatedModel();
  expect(() => new InstancedCrowd({ scene: root }, clips, 1)).toThrow('such as gltf.scene');
  expect(() => new InstancedCrowd(root, clips[0], 1)).toThrow('an array of AnimationClips');
  expect(() => new InstancedCrowd(root, [undefined], 1)).toThrow('clips[0] must be an AnimationClip');
  expect(() => new InstancedCrowd(root, clips)).toThrow('capacity must be an integer');
  expect(() => new InstancedCrowd(root, clips, 8193)).toThrow('at most 8192 for a model with morph targets');
  expect(() => new InstancedCrowd(new three.Group(), [], 1)).toThrow('has no mesh');
  root.getObjectByName('tail').geometry.attributes.skinIndex.setY(0, 3);
  expect(() => new InstancedCrowd(root, clips, 1)).toThrow('Vertex 0 of the mesh "tail" follows bone 3');
});

test('cloning a crowd, one of its meshes or its scene names the cause', () => {
  const { crowd } = crowdOf(2);
  const refusal = { code: 'not-cloneable', message: expect.stringContaining('Make another from the same model') };
  for (const object of [crowd, crowd.meshes[0], new three.Scene().add(crowd)]) {
    expect(() => object.clone()).toThrow(expect.objectContaining(refusal));
  }
});

test("dispose frees what is the crowd's, and nothing of the model", () => {
  const { root, crowd } = crowdOf(2);
  const scene = new three.Scene().add(crowd);
  crowd.update(playing(2));
  const own = crowd.meshes.flatMap((mesh) =>
    [crowd, mesh, mesh.geometry, mesh.skeleton.boneTexture, mesh.morphTexture ?? []].flat(),
  );
  const disposed = new Set();
  for (const each of [...own, ...meshesOf(root).flatMap(({ geometry, material }) => [geometry, material].flat())]) {
    each.addEventListener('dispose', () => disposed.add(each));
  }
  crowd.dispose();
  expect([disposed.size, own.every((each) => disposed.has(each))]).toEqual([new Set(own).size, true]);
  expect(scene.children).toEqual([]);
  expect(() => crowd.update(playing(1))).toThrow('after dispose');
});
