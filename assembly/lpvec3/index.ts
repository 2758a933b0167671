export { decode, endOfDecoded } from './decode';
export { encode } from './encode';
