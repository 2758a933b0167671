declare module '*.wasm' {
  const base64: string;
  export default base64;
}

declare module '*.wgsl' {
  const source: string;
  export default source;
}

declare module 'gifenc/src/index.js' {
  export function quantize(rgba: Uint8Array, maxColors: number): number[][];
  export function applyPalette(rgba: Uint8Array, palette: number[][]): Uint8Array;
}
