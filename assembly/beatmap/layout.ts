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
// These refer to the scratch after the image.
export const HEADER_LIVE_RECORDS = 16;
export const HEADER_LIVE_GROUPS = 20;
export const HEADER_LIVE_NODES = 24;
export const HEADER_OBJECT_INDICES = 28;
export const HEADER_REQUEST_CURVES = 32;
export const HEADER_REQUEST_TIMES = 36;
export const HEADER_REQUEST_VALUES = 40;
// How the map is played.
/** The node of the player's head, or NONE. */
export const HEADER_HEAD_NODE = 44;
export const HEADER_EYE_HEIGHT = 48; // f32
export const HEADER_IS_MIRRORED = 52;
export const HEADER_FLOOR_SPEED = 56; // f32
/** How long after its time an object counts as passed. */
export const HEADER_MISS_TIME = 60; // f32
/** The node of the player's root, or NONE. */
export const HEADER_ROOT_NODE = 64;
/** 1 in a frame for which the caller has said where the head is. The next two hold only then. */
export const HEADER_HAS_HEAD = 68; // state
/** The head in world space. */
export const HEADER_HEAD = 80; // state
/** The head in the space of the player's root. */
export const HEADER_LEAN = 96; // state
export const HEADER_BYTES = 112;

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
/** The two position paths once more, no later than the hit, where a note stops turning to the player. */
export const LOOK_POSITION = 9;
// A node's world position and rotation have the numbers 0 and 1, and it shares the next two with objects.
export const LOCAL_POSITION = 8;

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

// One object.
export const RECORD_HIT = 0; // f64
export const RECORD_HALF_JUMP = 8; // state, with NJS events
export const RECORD_DURATION = 12;
export const RECORD_WORLD_ROTATION = 16;
export const RECORD_LOCAL_ROTATION = 32;
/**
 * A 2 x 2 matrix by columns: the static scale, times the cut direction or the wall's width and height. In a note that
 * turns in, the scale's x and y, then the z and w of its last rotation.
 */
export const RECORD_SHAPE = 48;
/** x, y and z at the hit, and the speed. */
export const RECORD_FLIGHT = 64;
export const RECORD_SPEED = 76; // state, with NJS events
/** Geometry that never moves has its matrix in place of the four vectors above. Other geometry has a node there. */
export const RECORD_MATRIX = 16;
export const RECORD_NODE = 16;
export const RECORD_COLOR = 80;
// These four are one vector, whose last two lanes line up with the instance's.
export const RECORD_DEPTH = 96; // state, with NJS events
export const RECORD_INDEX = 100;
export const RECORD_INTERACTABLE = 104;
export const RECORD_KIND = 108;
export const RECORD_BYTES = 112;
// Only in a note that jumps.
/** The x and y of its start, from its place at the hit; the height of its hop; the half angle of its first turn, or 0. */
export const RECORD_JUMP = 112;
/** The rotation that it passes through as it turns in. */
export const RECORD_MIDDLE_ROTATION = 128;
export const JUMPING_RECORD_BYTES = 144;
// A record ends with a curve for each property that it animates itself, or, with NJS events, with these.
export const PASSED_HALF_JUMP = 0;
export const PASSED_SPEED = 4;
export const PASSED_BYTES = 8;

// Objects that share their tracks and animate the same properties themselves. Five lists of terms follow the group,
// each ending where the next begins.
export const GROUP_LIVE_COUNT = 0; // state
export const GROUP_LIVE_END = 4; // state: an address in the list of live records
export const GROUP_FLAGS = 8;
/** The order of the last node made before these objects spawned, or NONE. */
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
export const FLAG_ARCS = 2;
export const FLAG_GEOMETRY = 4;
/** Geometry that has nodes. */
export const FLAG_MOVES = 8;
/** They come in along the floor, and rush away at the end. */
export const FLAG_RUSHES = 16;
export const FLAG_JUMPS = 32;
export const FLAG_TURNS = 64;
export const FLAG_LOOKS = 128;
export const FLAG_FOLLOWS_SPEED = 256;
export const FLAG_STATIC_WORLD_ROTATION = 512;
export const FLAG_STATIC_LOCAL_ROTATION = 1024;

/** In an own term, the field of the records that holds the curve. */
export const TERM_CHANNEL = 0;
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

// A transform that follows tracks: a parent, a part of the player, or a piece of the scenery.
export const NODE_STAMP = 0; // state
export const NODE_PARENT = 4; // state
export const NODE_SPAN = 8; // state: an address
/** Counts up as nodes are made. */
export const NODE_ORDER = 12;
/** A channel of parents, or NONE. */
export const NODE_PARENT_CHANNEL = 16;
/** Its parent while that channel gives none, or NONE. */
export const NODE_HOME = 20;
/** 1 for v2's parents and player, which move as notes do. */
export const NODE_SWINGS = 24;
/** Metres for one of its tracks' units of position. */
export const NODE_UNIT = 28; // f32
export const NODE_SPAN_COUNT = 32;
export const NODE_WORLD_ROTATION = 48; // state
export const NODE_MATRIX = 64; // state
export const NODE_BYTES = 128; // its spans follow

// A stretch of time in which a node has the same tracks, and the same local pose wherever those do not write one.
export const SPAN_START = 0; // f64
export const SPAN_TERMS = 8;
export const SPAN_TERMS_END = 12;
/** 1 if values in world space are written in every frame. Else they are part of the pose. */
export const SPAN_IS_WRITING = 16;
export const SPAN_POSITION = 32;
export const SPAN_ROTATION = 48;
export const SPAN_SCALE = 64;
/** The start rotation of a node that swings. */
export const SPAN_SWING = 80;
export const SPAN_BYTES = 96;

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

// The game's flight. A span is a life in half jumps, without the object's duration.
export const LIFE_SPAN = 2;
export const ARC_LIFE_SPAN = 1.5;
export const ARC_COLOR_SPAN = 3.5;
export const EXIT_METRES = 500;
/** The share of its rise to the note's height that is left when the head has gone the rest of the way. */
export const LOOK_RISE = 0.2;
/** Metres added to a line of sight's x, so that one of no length, or one straight back, still gives a rotation. */
export const LOOK_NUDGE = 1e-9;
