/** How an engine's axes relate to the format's, which are right-handed with z up. */
export interface Convention {
  readonly swapsYZ: boolean;
  /** Of the format's y. */
  readonly ySign: number;
  /** A mirror reverses every rotation. */
  readonly mirrored: boolean;
  /** The facing of a yaw of 0. */
  readonly zeroYaw: number;
  /** In radians; negative if yaw turns clockwise, seen from above. */
  readonly yawUnit: number;
  /** A full turn and the least yaw, in that unit. */
  readonly yawTurn: number;
  readonly leastYaw: number;
}

const { PI } = Math;

/** In the order of their codes: the format's own, Unity's, Godot's and Unreal's. */
export const CONVENTIONS: readonly (Convention | undefined)[] = [
  undefined,
  { swapsYZ: true, ySign: 1, mirrored: true, zeroYaw: PI / 2, yawUnit: -PI / 180, yawTurn: 360, leastYaw: 0 },
  { swapsYZ: true, ySign: -1, mirrored: false, zeroYaw: PI / 2, yawUnit: 1, yawTurn: 2 * PI, leastYaw: -PI },
  { swapsYZ: false, ySign: -1, mirrored: true, zeroYaw: 0, yawUnit: -PI / 180, yawTurn: 360, leastYaw: -180 },
];

/** Keeps a yaw of 0 from coming out as a hair under a full turn. */
const SLACK = 1e-12;

// Each of these converts values in place. Adding 0 keeps a product from being a negative zero.

export function vectorToEngine({ swapsYZ, ySign }: Convention, v: Float64Array): void {
  const y = v[1] * ySign + 0;
  const z = v[2];
  v[1] = swapsYZ ? z : y;
  v[2] = swapsYZ ? y : z;
}

export function rotationToEngine(convention: Convention, q: Float64Array): void {
  vectorToEngine(convention, q);
  if (convention.mirrored) for (let i = 0; i < 3; i++) q[i] = -q[i] + 0;
}

export function facingToEngine({ zeroYaw, yawUnit, yawTurn, leastYaw }: Convention, v: Float64Array): void {
  const yaw = (v[0] - zeroYaw) / yawUnit;
  const turns = Math.floor((yaw - leastYaw) / yawTurn + SLACK);
  v[0] = Math.max(yaw - turns * yawTurn, leastYaw);
}
