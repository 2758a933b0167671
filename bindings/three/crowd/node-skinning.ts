// Teaches a material of WebGPURenderer to draw a crowd, as glsl-skinning.ts does for WebGLRenderer. It is loaded on
// demand, since it brings three.js's WebGPU build.
import {
  attribute,
  cross,
  Fn,
  float,
  int,
  ivec2,
  mat3,
  mat4,
  normalLocal,
  OnObjectUpdate,
  positionLocal,
  positionPrevious,
  select,
  tangentLocal,
  textureLoad,
  textureSize,
  transpose,
  vec4,
} from 'three/tsl';
import type { Material, Node, NodeBuilder, NodeFrame, Object3D, Texture } from 'three/webgpu';
import { MATRICES_ATTRIBUTE } from './geometry.js';
import type { MatrixTexture } from './matrix-texture.js';

const AXES = ['x', 'y', 'z', 'w'] as const;

const matricesOf = (object: Object3D | null) => Reflect.get(Object(object), 'skeleton') as MatrixTexture;

/** Reads the four columns of a matrix, from the texture of whichever crowd is being drawn. */
function columnReader(builder: NodeBuilder, pick: (matrices: MatrixTexture) => Texture) {
  // Without coordinates of its own, a texture node would multiply each load by a matrix.
  const texels = textureLoad(pick(matricesOf(builder.object)), ivec2(0, 0));
  OnObjectUpdate(({ object }: NodeFrame) => {
    texels.value = pick(matricesOf(object));
  });
  const width = int(textureSize(texels, int(0)).x).toVar();
  return (matrix: Node<'float'>) => {
    const first = int(matrix).mul(4).toVar();
    const y = first.div(width).toVar();
    const x = first.sub(y.mul(width)).toVar();
    return AXES.map((_, column) => textureLoad(texels, ivec2(x.add(column), y)).toVar());
  };
}

/** `cofactors` is the inverse's transpose, times the determinant, `volume`. */
function cofactorsOf([x, y, z]: Node<'vec4'>[]) {
  const first = cross(y.xyz, z.xyz).toVar();
  return { cofactors: mat3(first, cross(z.xyz, x.xyz), cross(x.xyz, y.xyz)).toVar(), volume: x.xyz.dot(first).toVar() };
}

/** The steps from the geometry to the mesh's own space, and from there to the crowd's. */
function stepsFrom(columnsOf: ReturnType<typeof columnReader>) {
  const places = attribute(MATRICES_ATTRIBUTE, 'vec3');
  const [joints, weights] = [attribute('skinIndex', 'vec4'), attribute('skinWeight', 'vec4')];
  const bones = AXES.map((slot) => columnsOf(joints[slot].add(places.x)).map((column) => column.mul(weights[slot])));
  const [x, y, z, w] = bones.reduce((sum, bone) => sum.map((column, i) => column.add(bone[i])));
  const skin = mat4(x, y, z, w).toVar();
  const [bind, world] = [columnsOf(places.y), columnsOf(places.z)];
  const { cofactors, volume } = cofactorsOf(bind);
  const perVolume = select(volume.equal(0), float(0), volume.reciprocal()).toVar();
  const toLocal = (vector: Node<'vec3'>, isPoint: 0 | 1) => {
    const skinned = skin.mul(vec4(vector, isPoint)).toVar();
    return transpose(cofactors)
      .mul(skinned.xyz.sub(bind[3].xyz.mul(skinned.w)))
      .mul(perVolume);
  };
  const toCrowd = (vector: Node<'vec3'>, isPoint: 0 | 1) =>
    mat4(world[0], world[1], world[2], world[3]).mul(vec4(vector, isPoint)).xyz;
  return { world, toLocal, toCrowd };
}

/** `own` is what the material had before. As on a `SkinnedMesh`, it sees the skinned vertex in the mesh's own space. */
function crowdPosition(own: Node<'vec3'> | null) {
  return Fn((builder: NodeBuilder & { needsPreviousData?(): boolean }) => {
    const has = (name: string) => builder.geometry?.hasAttribute(name);
    if (!has(MATRICES_ATTRIBUTE)) return own ?? positionLocal;
    if (builder.needsPreviousData?.()) {
      const { toLocal, toCrowd } = stepsFrom(columnReader(builder, (matrices) => matrices.earlierTexture));
      positionPrevious.assign(toCrowd(toLocal(positionPrevious, 1), 1));
    }
    const { world, toLocal, toCrowd } = stepsFrom(columnReader(builder, (matrices) => matrices.boneTexture));
    positionLocal.assign(toLocal(positionLocal, 1));
    if (has('normal')) normalLocal.assign(toLocal(normalLocal, 0));
    if (has('tangent')) tangentLocal.assign(toLocal(tangentLocal, 0));
    if (own) positionLocal.assign(own);
    if (has('normal')) {
      const { cofactors, volume } = cofactorsOf(world);
      normalLocal.assign(
        cofactors
          .mul(normalLocal)
          .normalize()
          .mul(select(volume.lessThan(0), float(-1), float(1))),
      );
    }
    if (has('tangent')) tangentLocal.assign(toCrowd(tangentLocal, 0));
    return toCrowd(positionLocal, 1);
  })();
}

const taught = /* @__PURE__ */ new WeakSet<Node>();
/** One node for all plain materials, so that they can share a shader. */
let plain: Node | undefined;

/** Wraps the nodes that place the material's vertices, unless that is done. The renderer reads them on any material. */
export function teachNodes(material: Material): void {
  for (const name of ['positionNode', 'castShadowPositionNode']) {
    const own: Node<'vec3'> | null = Reflect.get(material, name) ?? null;
    if (own ? taught.has(own) : name !== 'positionNode') continue;
    plain ??= crowdPosition(null);
    const node = own ? crowdPosition(own) : plain;
    taught.add(node);
    Reflect.set(material, name, node);
    material.needsUpdate = true;
  }
}
