import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { Heap } from '../../bindings/core/heap.js';
import { defineKernel, MODULE_NAMES, useCompiledModule } from '../../bindings/core/kernel.js';
import { isSimdSupported } from '../../bindings/core/support.js';
import { thrownBy } from '../support/errors.js';

const read = (file, encoding = undefined) => readFileSync(new URL(`../../build/${file}`, import.meta.url), encoding);
const kernel = defineKernel('lpvec3', read('lpvec3.wasm', 'base64'));

function refuseToCompile() {
  vi.spyOn(WebAssembly, 'Module').mockImplementation(
    class {
      constructor() {
        throw new WebAssembly.CompileError('refused');
      }
    },
  );
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test('an engine without SIMD, or without WebAssembly, is named as the cause', () => {
  expect(isSimdSupported()).toBe(true);
  refuseToCompile();
  vi.spyOn(WebAssembly, 'validate').mockReturnValue(false);
  expect(thrownBy(() => kernel(new Heap(0))).code).toBe('simd-missing');
  vi.stubGlobal('WebAssembly', undefined);
  expect([isSimdSupported(), thrownBy(() => new Heap(0)).code]).toEqual([false, 'simd-missing']);
});

test('a refusal to compile names the policy keyword, and a compiled module gets past it', () => {
  const module = new WebAssembly.Module(read('lpvec3.wasm'));
  expect(() => useCompiledModule('points', module)).toThrow(/kinevox\/wasm\/points.wasm/);
  refuseToCompile();
  expect(thrownBy(() => kernel(new Heap(0)))).toMatchObject({
    code: 'wasm-blocked',
    message: expect.stringContaining("'wasm-unsafe-eval'"),
  });
  vi.restoreAllMocks();
  useCompiledModule('lpvec3', module);
  refuseToCompile();
  const heap = new Heap(0);
  expect(kernel(heap)).toBe(kernel(heap));
});

test.each(MODULE_NAMES)('%s neither grows its memory nor needs relaxed SIMD', (name) => {
  expect(read(`${name}.wat`, 'utf8')).toMatch(/^\(module/);
  expect(read(`${name}.wat`, 'utf8')).not.toMatch(/memory\.grow|\.relaxed_/);
});

// AssemblyScript 0.28.20 optimises `<u64>(<u32>load<i32>(at))` into this instruction, which extends the sign. So it does
// where inlining brings the load and the cast together. `load<u32>` is safe, and no kernel needs the instruction.
test.each(MODULE_NAMES)('%s has no load that the optimiser may have made signed', (name) => {
  expect(read(`${name}.wat`, 'utf8').match(/i64\.load32_s.*/g)).toBeNull();
});
