export { type DifficultyInfo, type MapInfo, readMapInfo } from './info.js';
export type { MapDifficulty, MapPackage } from './package.js';
export { openMapZip } from './zip.js';
