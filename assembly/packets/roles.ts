// What a packet is to a reader. Plain constants, so that both languages import this file. The walks count on the
// order of the first seven.
export const ROLE_SKIP = 0;
export const ROLE_VELOCITY = 1;
export const ROLE_MOVE = 2;
export const ROLE_MOVE_AND_ROTATE = 3;
export const ROLE_ROTATE = 4;
export const ROLE_HEAD = 5;
export const ROLE_SYNC = 6;
export const ROLE_TELEPORT = 7;
export const ROLE_MINECART = 8;
export const ROLE_ORB = 9;
export const ROLE_REMOVE = 10;
export const ROLE_OWN_POSITION = 11;
export const ROLE_EXPLOSION = 12;
export const ROLE_RESPAWN = 13;
export const ROLE_VEHICLE = 14;
export const ROLE_PLAYER_POSITION = 15;
export const ROLE_PLAYER_POSITION_AND_LOOK = 16;
export const ROLE_PLAYER_LOOK = 17;
export const ROLE_PLAYER_GROUND = 18;
export const ROLE_ATTACK = 19;
export const ROLE_OWN_ROTATION = 20;
export const ROLE_PASSENGERS = 21;
export const ROLE_ACCEPT_TELEPORT = 22;
export const ROLE_DAMAGE = 23;
export const ROLE_PLAYER_INFO = 24;
export const ROLE_PLAYER_INFO_REMOVE = 25;
/** The last of the roles, from ROLE_MOVE on, that concern only tracking. */
export const ROLE_LOGIN = 26;
export const ROLE_SPAWN = 27;
export const ROLE_INTERACT = 28;
export const ROLE_SET_COMPRESSION = 29;
/** Has no fields, and leads to the next state. */
export const ROLE_END_OF_STATE = 30;
export const ROLE_HANDSHAKE = 31;
/** The first of the roles whose fields are never a fault. */
export const ROLE_LOGIN_SUCCESS = 32;
export const ROLE_ENCRYPTION = 33;
/** Id 0, watched until the first row: a compressed stream that is read as a plain one seems to hold nothing else. */
export const ROLE_DELIMITER = 34;
/** In the table, for a first byte that is only the start of an id. */
export const ROLE_LONG_ID = 35;
/** Watched until the protocol is proved: this role and those after it are for the ids of velocities, oldest first. */
export const ROLE_LOOKALIKE = 36;
/** Added to the role of a selected id in the table, so that the walks stop at it. */
export const SELECTED_BIT = 0x80;
