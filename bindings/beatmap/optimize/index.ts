export { type OptimizeBeatmapOptions, type OptimizedBeatmap, optimizeBeatmap } from './optimize-beatmap.js';
