import { BODIES, TYPE_BODIES } from './generated.js';

/** The box of an adult, standing. */
export interface Body {
  readonly kind: (typeof BODIES)[number][0];
  readonly width: number;
  readonly height: number;
}

export const PLAYER: Body = { kind: 'player', width: 0.6, height: 1.8 };
/** For a mod's entity, and one whose spawn was not recorded. */
export const UNKNOWN: Body = { kind: 'creature', width: 0.6, height: 1 };

/** By entity type. */
export function bodiesOf(protocol: number): Body[] {
  const bodies = BODIES.map(([kind, width, height]) => (kind === 'player' ? PLAYER : { kind, width, height }));
  return TYPE_BODIES[protocol].split(' ').map((body) => bodies[Number.parseInt(body, 36)]);
}
