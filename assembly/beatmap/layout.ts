// The image of a beatmap. Plain constants, so that TypeScript and AssemblyScript both import this file.
// Fields are byte offsets into their record. References between records are byte offsets into the image.
// Times are on the clock of bindings/beatmap/timing/tempo.ts. A field that the kernel writes is marked "state".

/** No curve, node or subtree. */
export const NONE = -1;
export const METRES_PER_LANE = 0.6;

export const HEADER_FRAME = 0; // state: counts frames, for the stamps
export const HEADER_CURVES = 4;
export const HEADER_TREE = 8;
/** A curve whose value is a time past every key. It stands in for the easing of an event that has latched. */
export const HEADER_LATCHED_CURVE = 12;
// The rest refer to the scratch after the image.
export const HEADER_LIVE_RECORDS = 16;
export const HEADER_LIVE_GROUPS = 20;
export const HEADER_LIVE_NODES = 24;
export const HEADER_OBJECT_INDICES = 28;
export const HEADER_REQUEST_CURVES = 32;
export const HEADER_REQUEST_TIMES = 36;
export const HEADER_REQUEST_VALUES = 40;
export const HEADER_BYTES = 48;

// What can animate on a note or wall.
export const OFFSET_POSITION = 0;
export const WORLD_ROTATION = 1;
export const LOCAL_ROTATION = 2;
export const SCALE = 3;
export const COLOR = 4;
export const DISSOLVE = 5;
export const DISSOLVE_ARROW = 6;
export const INTERACTABLE = 7;
export const DEFINITE_POSITION = 8;
export const PROPERTY_COUNT = 9;

// An interval tree over the objects' lives. A branch holds the objects that are live at its centre, twice: first
// keyed by spawn, then by negated end, both ascending. At any time the live ones are a prefix of one of the two.
export const BRANCH_CENTRE = 0; // f64
export const BRANCH_EARLIER = 8;
export const BRANCH_LATER = 12;
export const BRANCH_COUNT = 16;
export const BRANCH_BYTES = 32; // its leaves follow

export const LEAF_KEY = 0; // f64
export const LEAF_RECORD = 8;
export const LEAF_GROUP = 12;
export const LEAF_BYTES = 16;

// One note, bomb or wall.
export const RECORD_SPAWN = 0; // f64
export const RECORD_LIFE_RATE = 8; // f64: 1 / the length of its life
export const RECORD_WORLD_ROTATION = 16;
export const RECORD_LOCAL_ROTATION = 32;
/** A 2 x 2 matrix by columns: the static scale, times the cut direction or the wall's width and height. */
export const RECORD_SHAPE = 48;
/** x, y, z at spawn, and the change of z over its life. */
export const RECORD_FLIGHT = 64;
export const RECORD_COLOR = 80;
// These four are one vector, whose last two lanes line up with the instance's.
export const RECORD_DEPTH = 96;
export const RECORD_INDEX = 100;
export const RECORD_INTERACTABLE = 104;
export const RECORD_KIND = 108;
export const RECORD_BYTES = 112; // a curve for each of the group's own terms follows

// Objects that share their tracks and animate the same properties themselves. Five lists of terms follow the group,
// each ending where the next begins.
export const GROUP_LIVE_COUNT = 0; // state
export const GROUP_LIVE_END = 4; // state: an address in the list of live records
export const GROUP_FLAGS = 8;
/** The last node made before these objects spawned, or NONE. */
export const GROUP_NODE_AT_SPAWN = 12;
export const GROUP_PARENT = 16; // state
export const GROUP_PARENT_TERMS = 20;
export const GROUP_TIME_TERMS = 24;
export const GROUP_VALUE_TERMS = 28;
export const GROUP_PATH_TERMS = 32;
export const GROUP_OWN_TERMS = 36;
export const GROUP_TERMS_END = 40;
export const GROUP_BYTES = 48;

export const FLAG_WALLS = 1;
export const FLAG_STATIC_LOCAL_ROTATION = 2;

export const TERM_CHANNEL = 0; // not in own terms
export const TERM_PROPERTY = 4;
export const TERM_BYTES = 8;

// The events of one property of one track, in order. In a channel of parents the "curves" are nodes.
export const CHANNEL_VALUE = 0; // state
export const CHANNEL_STAMP = 16; // state
export const CHANNEL_CURVE = 20; // state
export const CHANNEL_PREVIOUS = 24; // state: the path to blend from, or NONE
export const CHANNEL_WEIGHT = 28; // state
export const CHANNEL_HAS_VALUE = 32; // 1 for AnimateTrack
export const CHANNEL_EVENT_COUNT = 36;
export const CHANNEL_BYTES = 48; // its events follow

export const EVENT_START = 0; // f64
export const EVENT_DURATION = 8; // f64
export const EVENT_CYCLES = 16; // f64
export const EVENT_LATCH = 24; // f64
export const EVENT_CURVE = 32;
export const EVENT_PREVIOUS = 36;
/** A curve that rises from 0 to 1 with the event's easing. */
export const EVENT_EASING = 40;
export const EVENT_BYTES = 48;

// A transform made by AssignTrackParent or AssignPlayerToTrack.
export const NODE_STAMP = 0; // state
export const NODE_PARENT = 4; // state
export const NODE_IS_V2 = 8;
export const NODE_PARENT_CHANNEL = 12;
export const NODE_POSITION_CHANNEL = 16;
export const NODE_LOCAL_POSITION_CHANNEL = 20;
export const NODE_ROTATION_CHANNEL = 24;
export const NODE_LOCAL_ROTATION_CHANNEL = 28;
export const NODE_SCALE_CHANNEL = 32;
export const NODE_START_POSITION = 48;
export const NODE_START_ROTATION = 64;
export const NODE_START_LOCAL_ROTATION = 80;
export const NODE_START_SCALE = 96;
export const NODE_WORLD_ROTATION = 112; // state
export const NODE_MATRIX = 128; // state
export const NODE_BYTES = 192;

export const INSTANCE_COLOR = 64;
/** dissolve, dissolveArrow, interactable, kind. */
export const INSTANCE_STATE = 80;
export const INSTANCE_BYTES = 96;

/** The most objects of one group that go through the passes together. */
export const RUN_OBJECTS = 64;
/** A block of runs is sampled once it has this many requests, so the buffers hold that and one more run. */
export const BLOCK_REQUESTS = 384;

/** Beats such as 0.3 fall a rounding error short of the end of a cycle. Within this many cycles they count as on it. */
export const CYCLE_SLACK = 1e-9;
