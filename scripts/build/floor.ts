// The oldest engines that the package runs in. Chrome compiles a module over 4 kB synchronously from 115 on, Firefox
// has all of ES2023 from 115 on, and Safari has WASM SIMD from 16.4 on.
export const FLOOR_VERSIONS = { chrome: '115', firefox: '115', safari: '16.4', node: '20.19' };

/** esbuild rewrites the syntax that one of these lacks, or refuses it. */
export const FLOOR = Object.entries(FLOOR_VERSIONS).map(([engine, version]) => engine + version);

/** TypeScript's descriptions of built-ins that one of these lacks. Without them, a use does not compile. */
export const ABOVE_FLOOR = /lib\.(es202[4-9]|esnext).*\.d\.ts$/m;
