export * from '../../boxes/scene-boxes.js';
