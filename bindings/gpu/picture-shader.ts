import bodies from './shaders/bodies.wgsl';
import lit from './shaders/lit.wgsl';
import picture from './shaders/picture.wgsl';
import plain from './shaders/plain.wgsl';
import shading from './shaders/shading.wgsl';
import { TRAVERSAL_WGSL, traversalWith } from './traversal.js';

/** Two shaders, so that a picture without materials and point lights neither runs nor compiles their code. */
export function pictureShader(isLit: boolean): string {
  return (isLit ? traversalWith(bodies) + lit : TRAVERSAL_WGSL + plain) + shading + picture;
}
