// Teaches a material of WebGLRenderer to draw a crowd. three.js's own chunks do the skinning, with two of their inputs
// hidden by local variables. Only a mesh that is both skinned and instanced compiles any of it, so the material draws
// all other objects as before.
import type { Material } from 'three';
import { MATRICES_ATTRIBUTE } from './geometry.js';

const forCrowds = (code: string) => `\n#if defined( USE_SKINNING ) && defined( USE_INSTANCING )\n${code}\n#endif\n`;

const DECLARATIONS = `
attribute vec3 ${MATRICES_ATTRIBUTE};
// The inverse's transpose, times the determinant.
mat3 kinevoxCofactors( mat4 m ) {
  return mat3( cross( m[ 1 ].xyz, m[ 2 ].xyz ), cross( m[ 2 ].xyz, m[ 0 ].xyz ), cross( m[ 0 ].xyz, m[ 1 ].xyz ) );
}
mat4 kinevoxInverse( mat4 m ) {
  mat3 cofactors = kinevoxCofactors( m );
  float volume = dot( m[ 0 ].xyz, cofactors[ 0 ] );
  mat3 turn = transpose( cofactors ) * ( volume == 0.0 ? 0.0 : 1.0 / volume );
  return mat4( vec4( turn[ 0 ], 0.0 ), vec4( turn[ 1 ], 0.0 ), vec4( turn[ 2 ], 0.0 ), vec4( - ( turn * m[ 3 ].xyz ), 1.0 ) );
}`;

const AT_START = `
vec4 kinevoxJoints = skinIndex + ${MATRICES_ATTRIBUTE}.x;
vec4 skinIndex = kinevoxJoints;
mat4 bindMatrixInverse = kinevoxInverse( getBoneMatrix( ${MATRICES_ATTRIBUTE}.y ) );
mat4 kinevoxWorld = getBoneMatrix( ${MATRICES_ATTRIBUTE}.z );`;

const PLACE_NORMAL = `
vec3 kinevoxLocalNormal = objectNormal;
mat3 kinevoxNormals = kinevoxCofactors( kinevoxWorld );
objectNormal = normalize( kinevoxNormals * objectNormal ) * ( dot( kinevoxWorld[ 0 ].xyz, kinevoxNormals[ 0 ] ) < 0.0 ? - 1.0 : 1.0 );
#ifdef USE_TANGENT
objectTangent = mat3( kinevoxWorld ) * objectTangent;
#endif`;

/** A displacement map pushes along it, in the mesh's own space. */
const RESTORE_NORMAL = 'objectNormal = kinevoxLocalNormal;';
const PLACE_VERTEX = 'transformed = ( kinevoxWorld * vec4( transformed, 1.0 ) ).xyz;';

const MAIN = /void\s+main\s*\(\s*(?:void\s*)?\)\s*\{/;
const include = (chunk: string) => `#include <${chunk}>`;

/** Whether a vertex shader has the chunks with which a `SkinnedMesh` would move. */
export function hasSkinning(shader: string): boolean {
  return shader.includes(include('skinning_pars_vertex')) && shader.includes(include('skinning_vertex'));
}

function withCrowds(shader: string): string {
  // A hook that was set later may call this one, and be wrapped in turn.
  if (shader.includes(MATRICES_ATTRIBUTE) || !hasSkinning(shader)) return shader;
  const lastLocalStep = ['displacementmap_vertex', 'skinning_vertex']
    .map(include)
    .find((text) => shader.includes(text));
  return shader
    .replace(MAIN, `${forCrowds(DECLARATIONS)}$&${forCrowds(AT_START)}`)
    .replace(include('defaultnormal_vertex'), `${forCrowds(PLACE_NORMAL)}$&${forCrowds(RESTORE_NORMAL)}`)
    .replace(lastLocalStep ?? '', `$&${forCrowds(PLACE_VERTEX)}`);
}

const hooks = /* @__PURE__ */ new WeakSet<Material['onBeforeCompile']>();

/** Wraps the material's `onBeforeCompile`, unless that is done. */
export function teachGlsl(material: Material): void {
  const { onBeforeCompile, customProgramCacheKey } = material;
  if (hooks.has(onBeforeCompile)) return;
  material.onBeforeCompile = function (shader, renderer) {
    onBeforeCompile.call(this, shader, renderer);
    shader.vertexShader = withCrowds(shader.vertexShader);
  };
  // By default the key is the hook's text, which the wrapper would make the same for all materials.
  material.customProgramCacheKey = function () {
    return `${customProgramCacheKey.call(this)} ${onBeforeCompile} kinevox`;
  };
  hooks.add(material.onBeforeCompile);
  material.needsUpdate = true;
}
