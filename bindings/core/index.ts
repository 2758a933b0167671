// What every entry point exports.
export { Arena } from './arena.js';
export { KinevoxError } from './errors.js';
export { type ModuleName, useCompiledModule } from './kernel.js';
export { isSimdSupported } from './support.js';
