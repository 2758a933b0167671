// A generated character with everything that real ones have, and three.js's own way to pose one. Safe in a browser.
import * as three from 'three';

const turn = (x, y, z) => new three.Quaternion().setFromEuler(new three.Euler(x, y, z)).toArray();

export function named(object, name, position = [0, 0, 0]) {
  object.position.fromArray(position);
  return Object.assign(object, { name });
}

/** A column from y = 0 to 2, whose vertices follow three bones by their height. */
function column(radius, x) {
  const geometry = new three.CylinderGeometry(0.7 * radius, radius, 2, 10, 6).translate(x, 1, 0);
  const heights = Array.from({ length: geometry.attributes.position.count }, (_, i) =>
    geometry.attributes.position.getY(i),
  );
  const bones = heights.flatMap((y) => (y < 1 ? [0, 1, 0, 0] : [1, 2, 0, 0]));
  const weights = heights.flatMap((y) => (y < 1 ? [1 - y, y, 0, 0] : [2 - y, y - 1, 0, 0]));
  geometry.setAttribute('skinIndex', new three.Uint16BufferAttribute(bones, 4));
  return geometry.setAttribute('skinWeight', new three.Float32BufferAttribute(weights, 4));
}

function withMorphs(geometry, isRelative) {
  const { position } = geometry.attributes;
  const target = (name, axis) => {
    const values = position.array.map((value, at) => (at % 3 === axis ? value : 0) + (isRelative ? 0 : value));
    return Object.assign(new three.BufferAttribute(values, 3), { name });
  };
  geometry.morphAttributes.position = [target('wide', 0), target('deep', 2)];
  geometry.morphTargetsRelative = isRelative;
  return geometry;
}

/** Stripes, of which every other one is clear. */
function stripes() {
  const texture = new three.DataTexture(
    Uint8Array.from({ length: 16 }, (_, at) => (at & 4 ? 0 : 255)),
    4,
    1,
  );
  texture.needsUpdate = true;
  return texture;
}

export function generatedModel() {
  const [red, green, blue] = [0xe04030, 0x40c050, 0x4060f0].map((color) => new three.MeshLambertMaterial({ color }));
  const root = named(new three.Group(), 'root', [0.2, 0, 0]);
  root.rotation.y = 0.4;
  const [hips, spine, head] = ['hips', 'spine', 'head'].map((name, i) =>
    named(new three.Bone(), name, [0, Math.min(i, 1), 0]),
  );
  root.add(hips.add(spine.add(head)));

  const body = named(new three.SkinnedMesh(withMorphs(column(0.3, 0), true), red), 'body');
  // As FBX files have it: the mesh is bound where it stands, away from the origin and in other units.
  const tail = named(new three.SkinnedMesh(column(0.15, 0.6).scale(10, 10, 10), green), 'tail', [0.1, 0, -0.2]);
  tail.scale.set(0.1, 0.1, 0.2);
  const twin = named(new three.SkinnedMesh(column(0.12, -0.7), red), 'twin');
  twin.bindMode = three.DetachedBindMode;
  root.add(body, tail, twin).updateMatrixWorld(true);
  body.bind(new three.Skeleton([hips, spine, head]));
  tail.bind(new three.Skeleton([spine, hips, head]));
  twin.bind(body.skeleton, twin.matrixWorld.clone());
  twin.position.z = 0.3;

  const hat = named(new three.Mesh(withMorphs(new three.ConeGeometry(0.3, 0.5, 8), false), blue), 'hat', [0, 0.25, 0]);
  const glove = named(
    new three.Mesh(new three.SphereGeometry(0.25, 8, 6).toNonIndexed(), green),
    'glove',
    [-0.5, 0, 0.5],
  );
  glove.scale.set(-1, 0.5, 1.5);
  const cloth = new three.MeshLambertMaterial({ map: stripes(), alphaTest: 0.5, side: three.DoubleSide });
  const flag = named(new three.Mesh(new three.PlaneGeometry(1, 0.7), cloth), 'flag', [0.7, 0.3, 0.4]);
  const crate = named(
    new three.Mesh(new three.BoxGeometry(0.4, 0.4, 0.4), [red, green, blue, red, green, blue]),
    'crate',
  );
  crate.matrixAutoUpdate = false;
  crate.matrix.makeShear(0.3, 0, 0.5, 0, 0, 0.2).setPosition(0.6, 0.25, 0.8);
  const spare = named(new three.Group(), 'spare').add(named(new three.Mesh(new three.BoxGeometry(), blue), 'hidden'));
  spare.visible = false;
  head.add(hat);
  spine.add(glove, flag, spare);
  root.add(crate);

  const times = [0, 0.6, 1.5];
  const sway = new three.AnimationClip('sway', 2, [
    new three.VectorKeyframeTrack('hips.position', times, [0, 0, 0, 0.3, 0.2, 0, -0.2, 0, 0.3]),
    new three.QuaternionKeyframeTrack('spine.quaternion', times, [
      ...turn(0, 0, 0.5),
      ...turn(0.4, 1, -0.6),
      ...turn(-0.3, 0, 0),
    ]),
    new three.VectorKeyframeTrack('spine.scale', [0, 1], [1, 1, 1, 1.3, 0.9, 0.8]),
    new three.NumberKeyframeTrack('body.morphTargetInfluences', times, [0, 0, 0.8, 0.1, 0.2, 0.9]),
    new three.NumberKeyframeTrack('hat.morphTargetInfluences[wide]', [0, 1], [0, 1.2]),
  ]);
  const nod = new three.AnimationClip('nod', -1, [
    new three.NumberKeyframeTrack('head.rotation[x]', [0, 1], [-0.8, 0.9]),
    new three.NumberKeyframeTrack('flag.rotation[y]', [0, 1.2], [0, 7]),
    new three.NumberKeyframeTrack('twin.position[x]', [0, 1], [0, -0.3]),
  ]);
  return { root, clips: [sway, nod] };
}

export const meshesOf = (root) => root.getObjectsByProperty('isMesh', true);

/** Plays `[clip, time, weight]`s on the model, which stays so until the returned function is called. */
export function play(root, actions) {
  const mixer = new three.AnimationMixer(root);
  for (const [clip, time, weight = 1] of actions) {
    Object.assign(mixer.clipAction(clip), { time, weight }).play();
  }
  mixer.update(0);
  (root.parent ?? root).updateMatrixWorld(true);
  return () => mixer.stopAllAction();
}

/** Characters in a row, `spacing` apart, each turned, and fatter or taller than the last. */
export function placementsOf(count, spacing) {
  const matrices = Array.from({ length: count }, (_, i) =>
    new three.Matrix4()
      .makeRotationY(0.7 * i - 0.5)
      .scale(new three.Vector3(1 + 0.2 * (i % 3), 1 - 0.15 * (i % 2), 1))
      .setPosition(spacing * (i - (count - 1) / 2), 0, 0),
  );
  return Float32Array.from(matrices.flatMap(({ elements }) => elements));
}
