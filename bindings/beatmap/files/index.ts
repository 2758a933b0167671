export { type DifficultyInfo, type MapInfo, readMapInfo } from './info.js';
export type { MapColors } from './info-colors.js';
export { type MapDifficulty, type MapFile, type MapPackage, openMapFiles } from './package.js';
export { openMapZip } from './zip.js';
