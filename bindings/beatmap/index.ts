export * from '../core/index.js';
export * from './files/index.js';
export * from './optimize/index.js';
