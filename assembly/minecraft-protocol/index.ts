export { applyKeyStream, layOutWindows } from './cipher';
export { reframe } from './reframe';
export { split } from './split';
