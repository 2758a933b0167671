declare module '*.wasm' {
  /** Base64 in most builds; a compiled module in the workerd build, where bytes cannot be compiled. */
  const source: string | WebAssembly.Module;
  export default source;
}

declare module '*.wgsl' {
  const source: string;
  export default source;
}

declare module 'gifenc/src/index.js' {
  export function quantize(rgba: Uint8Array, maxColors: number): number[][];
  export function applyPalette(rgba: Uint8Array, palette: number[][]): Uint8Array;
}
