// What every entry point exports.
export { Arena } from './arena.js';
export { KinevoxError } from './errors.js';
