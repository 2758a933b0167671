// What the marcher shares with its bindings. Plain constants, so that TypeScript and AssemblyScript both import this.
import { WINDOW_START } from '../../core/layout.js';
import { BOX_NUMBERS, MAX_TREE_HEIGHT } from '../boxes/layout.js';

/** Rays in flight at once: enough to hide each one's latency, few enough for the first-level cache. */
export const BLOCK_RAYS = 256;
/** Origin, max distance, direction, unused. */
export const RAY_NUMBERS = 8;
/** A ray for the GPU, as three vec4f: origin and distance travelled, offset and max distance, direction and layers. */
export const PACKED_RAY_FLOATS = 12;

// The table of the paths that rays take through the nodes of a sparse grid, which sparse/paths.ts explains.
export const SLOPE_BINS = 16;
export const BINS_PER_CELL = 16;
/** A line with this offset passes beside the node. */
export const OUTERMOST_BIN = 2 * BINS_PER_CELL + 1;
export const OFFSET_BINS = 2 * OUTERMOST_BIN + 1;
export const PATH_COUNT = 3 * SLOPE_BINS * OFFSET_BINS;

// What a march is for.
export const PURPOSE_QUERY = 0;
/** Primary rays of a picture: they use LOD, count steps and note what shading needs. */
export const PURPOSE_VIEW = 1;
/** Any hit will do. */
export const PURPOSE_SHADOW = 2;
/** The later rays of a picture with materials or point lights: they note what shading needs, and may pass a body. */
export const PURPOSE_ONWARD = 3;
/** Bits that may be added to PURPOSE_ONWARD: the kinds of body that a ray passes if it starts in one. */
export const PASS_GLASS = 4;
export const PASS_GLOW = 8;
export const PASS_KINDS = PASS_GLASS | PASS_GLOW;

// The settings of a picture, in the order of `View` in picture.wgsl. Indices of f32:
export const VIEW_FLOATS = 64;
/** The camera is at origin + offset, which together are more precise than an f32. */
export const VIEW_ORIGIN = 0;
export const VIEW_WIDTH = 3;
export const VIEW_OFFSET = 4;
export const VIEW_HEIGHT = 7;
export const VIEW_FORWARD = 8;
/** The side of a pixel at distance t is `VIEW_PIXEL_BASE + t * VIEW_PIXEL`. Parallel rays have only the first. */
export const VIEW_PIXEL = 11;
export const VIEW_RIGHT = 12;
export const VIEW_SUPERSAMPLE = 15;
export const VIEW_TOP = 16;
export const VIEW_LOD_DISTANCE = 19;
export const VIEW_UP = 20;
export const VIEW_DEBUG = 23;
export const VIEW_SUN_DIRECTION = 24;
export const VIEW_SHADOWS = 27;
/** Colours are linear. */
export const VIEW_SUN_LIGHT = 28;
export const VIEW_OCCLUSION = 31;
export const VIEW_ZENITH = 32;
export const VIEW_SKY_INTENSITY = 35;
export const VIEW_HORIZON = 36;
/** 1 over the fog's distance. */
export const VIEW_FOG_DENSITY = 39;
export const VIEW_GROUND = 40;
/** 1 if the fog has a colour of its own. */
export const VIEW_FOG_TINT = 43;
export const VIEW_FOG_COLOR = 44;
/** 1 if depth is z / w, and not the distance. */
export const VIEW_PROJECTED = 47;
export const VIEW_SKY_DEPTH = 48;
export const VIEW_PIXEL_BASE = 49;
/** 1 if the target takes linear light. */
export const VIEW_LINEAR_OUTPUT = 50;
/** A u32. */
export const VIEW_LAYERS = 51;
/** Each is a gradient, and then the value at the camera. */
export const VIEW_CLIP_Z = 52;
export const VIEW_CLIP_W = 56;
/** 1 if pixels without a voxel stay as they are. */
export const VIEW_NO_BACKGROUND = 60;
export const VIEW_LIGHT_COUNT = 61;
/** A u32 that only the WASM reads: the address of the table of materials. */
export const VIEW_MATERIALS = 62;

// The point lights follow the settings. Indices of f32:
export const MAX_LIGHTS = 256;
/** Its number among the lights. The point lights count from 1. */
export const SUN = 0;
export const LIGHT_FLOATS = 8;
/** From VIEW_ORIGIN. */
export const LIGHT_POSITION = 0;
export const LIGHT_RANGE = 3;
export const LIGHT_COLOR = 4;
export const LIGHT_SHADOWS = 7;
export const VIEW_BYTES = 4 * (VIEW_FLOATS + MAX_LIGHTS * LIGHT_FLOATS);

// The table of materials, in words:  | the number of grids | where those of each start, and the end | materials |
// A grid's materials are sorted by colour. Without any in the scene, the table is one 0.
export const MATERIAL_STARTS = 1;
/** 0xRRGGBB, and two f32. */
export const MATERIAL_WORDS = 3;
export const MATERIAL_EMISSION = 1;
export const MATERIAL_OPACITY = 2;
/** The last surface that a ray comes to is opaque, whatever its material. */
export const MAX_SURFACES = 16;

export const DEBUG_STEPS = 1;
export const DEBUG_MIPS = 2;
export const DEBUG_CHUNKS = 3;

// The staging window during a march:  | records | staged input | staged output | view | box | cull queues |
/** An odd number of cache lines, so that the same field of all rays spreads over the cache's sets. */
export const RECORD_BYTES = 576;
export const RECORDS = WINDOW_START;
export const STAGED_INPUT = RECORDS + BLOCK_RAYS * RECORD_BYTES;
export const STAGED_OUTPUT = STAGED_INPUT + BLOCK_RAYS * RAY_NUMBERS * 8;
export const STAGED_VIEW = STAGED_OUTPUT + BLOCK_RAYS * PACKED_RAY_FLOATS * 4;
export const STAGED_BOX = STAGED_VIEW + VIEW_BYTES;
/** Passes store an entry before they know whether to keep it, so a queue has one to spare. */
export const QUEUE_BYTES = (BLOCK_RAYS + 1) * 4;
/** A queue for the rays that come to each depth of the tree, and one for those that meet a leaf. */
export const CULL_QUEUES = STAGED_BOX + BOX_NUMBERS * 8;
export const MARCH_END = CULL_QUEUES + (MAX_TREE_HEIGHT + 2) * QUEUE_BYTES;
