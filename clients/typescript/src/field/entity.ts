/** A position or a velocity, with z up unless the sender names other axes. */
export class Vec {
  x = 0;
  y = 0;
  z = 0;
}

/** A rotation, as a quaternion. */
export class Quaternion {
  x = 0;
  y = 0;
  z = 0;
  w = 0;
}

/** One entity as it is drawn. Members that its class lacks are zero. */
export class Entity {
  id = 0n;
  /** Its place among the declared classes. */
  class = 0;
  readonly pos = new Vec();
  readonly vel = new Vec();
  /** Radians from +x towards +y, in [-π, π], or the engine's yaw; NaN if it is not replicated or not known. */
  facing = NaN;
  readonly rotation = new Quaternion();
  /** The other fields in declared order: 3 values for a vector, 4 for a rotation, else 1. Angles are in degrees. */
  values: Float64Array = new Float64Array(0);
  /** By length, so that classes may take turns without garbage. */
  readonly #spareValues: (Float64Array | undefined)[] = [];

  /** @internal */
  reset(classIndex: number, values: number): void {
    const { pos, vel, rotation } = this;
    this.class = classIndex;
    this.facing = NaN;
    pos.x = pos.y = pos.z = vel.x = vel.y = vel.z = rotation.x = rotation.y = rotation.z = rotation.w = 0;
    if (this.values.length !== values) this.values = this.#spareValues[values] ??= new Float64Array(values);
  }
}
