// Whole frames in WebGLRenderer: an InstancedCrowd, and a SkinnedMesh with a mixer for each character. Only a browser's
// host loads this, since it brings three.js.
import type { Arena, Crowd, RigChannel } from 'kinevox/animation';
import { InstancedCrowd } from 'kinevox/three';
import * as three from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type { SkinnedRig } from '../../inputs/rigs.js';

const CANVAS_SIDE = 8;
const PROPERTIES = {
  translation: 'position',
  rotation: 'quaternion',
  scale: 'scale',
  weights: 'morphTargetInfluences',
};

export interface Frames {
  draw(crowd: Crowd): void;
  /** Returns when the browser's GPU process has done all that was drawn. */
  finish(): void;
  /** Of the last frame: the triangles drawn, and where one vertex of each character is. */
  output(): number[];
  dispose(): void;
}

/** A triangle on each joint, so that the crowd needs them all. Only the first is drawn, to keep the GPU out of the time. */
function geometryOf(jointCount: number): three.BufferGeometry {
  const vertices = Array.from({ length: 3 * jointCount }, (_, vertex) => vertex);
  const floats = (size: number, of: (vertex: number) => number[]) =>
    new three.Float32BufferAttribute(vertices.flatMap(of), size);
  const geometry = new three.BufferGeometry()
    .setAttribute(
      'position',
      floats(3, (vertex) => [0.1 * Number(vertex % 3 === 1), 0.1 * Number(vertex % 3 === 2), 0]),
    )
    .setAttribute(
      'skinIndex',
      floats(4, (vertex) => [Math.floor(vertex / 3), 0, 0, 0]),
    )
    .setAttribute(
      'skinWeight',
      floats(4, () => [1, 0, 0, 0]),
    );
  geometry.setDrawRange(0, 3);
  return geometry;
}

function trackOf({ node, path, times, values }: RigChannel): three.KeyframeTrack {
  const Track = path === 'rotation' ? three.QuaternionKeyframeTrack : three.VectorKeyframeTrack;
  return new Track(`node${node}.${PROPERTIES[path]}`, times, values).optimize();
}

function modelOf({ parents, translations, rotations, scales, joints, inverseBindMatrices, clips }: SkinnedRig) {
  const root = new three.Group();
  const nodes = Array.from(parents, (_, node) => {
    const bone = Object.assign(new three.Bone(), { name: `node${node}` });
    bone.position.fromArray(translations, 3 * node);
    bone.quaternion.fromArray(rotations, 4 * node);
    bone.scale.fromArray(scales, 3 * node);
    return bone;
  });
  for (const [node, parent] of parents.entries()) (nodes[parent] ?? root).add(nodes[node]);
  const inverses = Array.from(joints, (_, joint) => new three.Matrix4().fromArray(inverseBindMatrices, 16 * joint));
  const mesh = new three.SkinnedMesh(geometryOf(joints.length), new three.MeshBasicMaterial());
  mesh.bind(
    new three.Skeleton(
      Array.from(joints, (node) => nodes[node]),
      inverses,
    ),
    new three.Matrix4(),
  );
  // Every character is drawn, and three.js is spared its test of each.
  mesh.frustumCulled = false;
  const animations = clips.map(({ channels }) => new three.AnimationClip('', -1, channels.map(trackOf)));
  return { root: root.add(mesh), animations };
}

function framesOf(
  objects: three.Object3D[],
  pose: (crowd: Crowd) => void,
  place: (character: number, target: three.Vector3) => three.Vector3,
): Frames {
  const renderer = new three.WebGLRenderer();
  renderer.setSize(CANVAS_SIDE, CANVAS_SIDE);
  renderer.sortObjects = false;
  const [scene, camera] = [new three.Scene().add(...objects), new three.PerspectiveCamera()];
  const gl = renderer.getContext();
  let count = 0;
  return {
    draw(crowd) {
      count = crowd.clips.length;
      pose(crowd);
      renderer.render(scene, camera);
    },
    // Chromium's `gl.finish` does not wait.
    finish: () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)),
    output: () => [
      renderer.info.render.triangles,
      ...Array.from({ length: count }, (_, character) => place(character, new three.Vector3()).toArray()).flat(),
    ],
    dispose: () => renderer.dispose(),
  };
}

const vertexOf = (character: number, { joints }: SkinnedRig) => character % (3 * joints.length);

export function crowdFramesOf(rig: SkinnedRig, count: number, arena?: Arena): Frames {
  const { root, animations } = modelOf(rig);
  const crowd = new InstancedCrowd(root, animations, count, { arena });
  return framesOf(
    [crowd],
    (playing) => crowd.update(playing),
    (character, target) => crowd.getVertexPosition(0, character, vertexOf(character, rig), target),
  );
}

/** Each character keeps the clip that it has in `first`. */
export function skinnedFramesOf(rig: SkinnedRig, first: Crowd): Frames {
  const { root, animations } = modelOf(rig);
  const characters = Array.from(first.clips, (clip) => {
    const copy = clone(root);
    const mesh = copy.getObjectByProperty('isSkinnedMesh', true) as three.SkinnedMesh;
    copy.matrixAutoUpdate = false;
    mesh.matrixAutoUpdate = false;
    const mixer = new three.AnimationMixer(copy);
    return {
      copy,
      mesh,
      mixer,
      action: mixer.clipAction(animations[clip]).play(),
      duration: animations[clip].duration,
    };
  });
  const pose = ({ times, placements }: Crowd) => {
    for (let i = 0; i < characters.length; i++) {
      const { copy, mixer, action, duration } = characters[i];
      if (placements) copy.matrix.fromArray(placements, 16 * i);
      action.time = times[i] % duration;
      mixer.update(0);
    }
  };
  return framesOf(
    characters.map(({ copy }) => copy),
    pose,
    (character, target) => {
      const { mesh } = characters[character];
      return mesh.getVertexPosition(vertexOf(character, rig), target).applyMatrix4(mesh.matrixWorld);
    },
  );
}
