import { expectChoice, mustBe } from './arguments.js';
import type { Heap } from './heap.js';
import { explainRefusal } from './support.js';

/** A module's place in this list picks its range of static memory. */
export const MODULE_NAMES = [
  'lpvec3',
  'packets',
  'points',
  'beatmap',
  'voxel',
  'animation',
  'minecraft-protocol',
  'minecraft',
] as const;
/** The NAME of a file `kinevox/wasm/NAME.wasm`. */
export type ModuleName = (typeof MODULE_NAMES)[number];

const compiledModules: (WebAssembly.Module | undefined)[] = [];

/**
 * Supplies a module compiled from `kinevox/wasm/NAME.wasm`, for hosts that forbid compiling bytes or limit
 * synchronous compilation. Call it before the first use of that entry point. Nobody else needs it.
 *
 * @param module A `WebAssembly.Module`, a type that projects without the DOM library lack.
 */
export function useCompiledModule(name: ModuleName, module: object): void {
  expectChoice('name', name, MODULE_NAMES);
  if (!(module instanceof WebAssembly.Module)) throw new TypeError(mustBe('module', 'a WebAssembly.Module', module));
  if (WebAssembly.Module.customSections(module, `kinevox:${name}`).length === 0) {
    throw new RangeError(`module must be compiled from kinevox/wasm/${name}.wasm, got another module`);
  }
  compiledModules[MODULE_NAMES.indexOf(name)] = module;
}

function decodeBase64(base64: string): Uint8Array<ArrayBuffer> {
  // Node's atob is written in JavaScript, and with this loop takes milliseconds before the JIT has seen them.
  const { Buffer } = globalThis as { Buffer?: { from(text: string, encoding: 'base64'): Uint8Array<ArrayBuffer> } };
  if (Buffer !== undefined) return Buffer.from(base64, 'base64');
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/**
 * Returns a function that gives a module's exports on any heap. The module is compiled on first use and
 * instantiated once per heap. Mark the call as pure, so that bundlers drop the bytes where nothing uses them.
 * @internal
 */
export function defineKernel<Exports>(name: ModuleName, base64: string): (heap: Heap) => Exports {
  const index = MODULE_NAMES.indexOf(name);
  const instantiate = (heap: Heap): Exports => {
    try {
      compiledModules[index] ??= new WebAssembly.Module(decodeBase64(base64));
      heap.instances[index] = new WebAssembly.Instance(compiledModules[index], {
        env: { memory: heap.memory },
      }).exports;
    } catch (cause) {
      throw explainRefusal(cause);
    }
    return heap.instances[index] as Exports;
  };
  return (heap) => (heap.instances[index] as Exports | undefined) ?? instantiate(heap);
}
