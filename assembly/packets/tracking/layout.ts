// What the tracker and its binding share. Plain constants, so that both languages import this file.
import { WORK_COLUMNS } from '../layout.js';

export const CAUSE_SPAWN = 0;
export const CAUSE_MOVE = 1;
export const CAUSE_ROTATE = 2;
export const CAUSE_HEAD = 3;
export const CAUSE_SYNC = 4;
export const CAUSE_TELEPORT = 5;
export const CAUSE_VELOCITY = 6;
export const CAUSE_EXPLOSION = 7;
export const CAUSE_REMOVE = 8;
export const CAUSE_MINECART = 9;
export const CAUSE_VEHICLE = 10;
export const CAUSE_GROUND = 11;
export const CAUSE_ATTACK = 12;

// The protocols that changed a movement packet.
export const FIRST_WITH_TELEPORT_FLAGS = 768;
export const FIRST_WITH_PITCH_LIMIT = 768;
export const FIRST_WITH_LIST_ORDER = 768;
export const FIRST_WITH_HATS = 769;
export const FIRST_WITH_VEHICLE_GROUND = 769;
/** From here on a teleport limits its pitch before it turns the velocity. */
export const FIRST_WITH_EARLY_PITCH_LIMIT = 770;
export const FIRST_WITH_EXPLOSION_RADIUS = 773;
export const FIRST_WITH_RELATIVE_ROTATION = 773;
export const FIRST_WITH_STEPS = 777;
export const FIRST_WITH_ACCEPTED_POSITION = 777;

export const MAX_MOVES = 1024;
/** The spare slots take stores that overlap, and keep the columns in different cache sets. */
export const MOVE_SLOTS = MAX_MOVES + 48;
export const MOVE_POSITION = WORK_COLUMNS;
export const MOVE_VELOCITY = MOVE_POSITION + 24 * MOVE_SLOTS;
export const MOVE_ANGLES = MOVE_VELOCITY + 24 * MOVE_SLOTS;
export const MOVE_ENTITY_ID = MOVE_ANGLES + 12 * MOVE_SLOTS;
export const MOVE_TYPE = MOVE_ENTITY_ID + 4 * MOVE_SLOTS;
export const MOVE_ON_GROUND = MOVE_TYPE + 4 * MOVE_SLOTS;
/** A list of the live entities has only the columns before this one. */
export const MOVE_FRAME_START = MOVE_ON_GROUND + MOVE_SLOTS;
export const MOVE_TICKS = MOVE_FRAME_START + 8 * MOVE_SLOTS;
export const MOVE_CAUSE = MOVE_TICKS + 4 * MOVE_SLOTS;
export const MOVE_TIME = MOVE_CAUSE + MOVE_SLOTS;
export const MOVES_END = MOVE_TIME + 4 * MOVE_SLOTS;

export const MAX_HITS = 256;
export const HIT_KNOCKBACK = MOVES_END;
export const HIT_FRAME_START = HIT_KNOCKBACK + 24 * MAX_HITS;
export const HIT_ENTITY_ID = HIT_FRAME_START + 8 * MAX_HITS;
export const HIT_ATTACKER_ID = HIT_ENTITY_ID + 4 * MAX_HITS;
export const HIT_DAMAGE_TYPE = HIT_ATTACKER_ID + 4 * MAX_HITS;
export const HIT_TIME = HIT_DAMAGE_TYPE + 4 * MAX_HITS;
export const HITS_END = HIT_TIME + 4 * MAX_HITS;

// A profile is a player's UUID and name. The binding keeps them, as they are text, and gets a record for each change.
export const PROFILES = HITS_END;
export const MAX_PROFILES = 128;
/** With CHANGE_LOGIN, the player's entity id is here. */
export const PROFILE_UUID = 0;
export const PROFILE_NAME = 16;
/** Twice what the game accepts. */
export const MAX_NAME_BYTES = 96;
export const PROFILE_NAME_BYTES = 112;
export const PROFILE_CHANGE = 113;
/** A u16: how many of the scan's spawns came before it. */
export const PROFILE_SPAWNS = 114;
export const PROFILE_TIME = 116;
export const PROFILE_FRAME_START = 120;
export const PROFILE_BYTES = 128;

export const CHANGE_ADD = 0;
export const CHANGE_REMOVE = 1;
export const CHANGE_REMOVE_ALL = 2;
export const CHANGE_OWN_PROFILE = 3;
export const CHANGE_LOGIN = 4;

// An entity. Its first four fields are vectors, and what is not known is NaN.
/** The base in 4096ths of a block, rounded as the client does before it adds a delta. */
export const ENTITY_GRID = 0;
/** What relative moves start from. */
export const ENTITY_BASE = 24;
export const ENTITY_POSITION = 48;
export const ENTITY_VELOCITY = 72;
export const ENTITY_YAW = 96;
export const ENTITY_PITCH = 100;
export const ENTITY_HEAD_YAW = 104;
/** Any bit means true. It is the fourth lane of the angles. */
export const ENTITY_ON_GROUND = 108;
export const ENTITY_ID = 112;
export const ENTITY_TYPE = 116;
export const ENTITY_BYTES = 128;

// A world is one reader's entities:  | header | the own player | the others, without gaps | index by id |
export const WORLD_COUNT = 0;
export const WORLD_CAPACITY = 4;
/** Mixed into the hash, so that a server cannot choose ids that collide. */
export const WORLD_SEED = 8;
/** Whether it has been watched from its Login on, so that an id which is not in it is no entity of the client's. */
export const WORLD_IS_COMPLETE = 12;
export const WORLD_HAS_SELF = 16;
/** A 64-bit hash of the dimension's name, or 0. */
export const WORLD_DIMENSION = 24;
/** The id of the own player's vehicle, and a state of riding.ts. */
export const WORLD_VEHICLE = 32;
export const WORLD_RIDING = 36;
export const WORLD_SELF = 128;
export const WORLD_ENTITIES = WORLD_SELF + ENTITY_BYTES;
/** Four slots of an id and an address, so that few look-ups need a second try. */
export const INDEX_BYTES_PER_ENTITY = 32;

export const MAX_ENTITIES = 1000000;
