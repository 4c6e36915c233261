// A quaternion is x, y, z and w. Sums keep the reference's order, so that they give the same bits.

/** The cosine of an arc that is short enough to take as straight. */
const STRAIGHT = 0.9995;

export function dot(p: Float64Array, q: Float64Array): number {
  return p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3];
}

/** Sets q to the rotation in a row. */
export function load(q: Float64Array, ring: Int32Array, at: number): void {
  for (let i = 0; i < 4; i++) q[i] = ring[at + i];
  normalise(q);
}

/** Negates the first components: three invert a rotation, and four give the same one. */
export function negate(q: Float64Array, count: number): void {
  for (let i = 0; i < count; i++) q[i] = -q[i];
}

/** Makes p the rotation p followed by q. */
export function followBy(p: Float64Array, q: Float64Array): void {
  const x = p[0];
  const y = p[1];
  const z = p[2];
  const w = p[3];
  p[0] = q[0] * w + q[1] * z - q[2] * y + q[3] * x;
  p[1] = -q[0] * z + q[1] * w + q[2] * x + q[3] * y;
  p[2] = q[0] * y - q[1] * x + q[2] * w + q[3] * z;
  p[3] = -q[0] * x - q[1] * y - q[2] * z + q[3] * w;
}

/** Zero becomes no rotation. */
function normalise(q: Float64Array): void {
  const length = Math.sqrt(dot(q, q));
  for (let i = 0; i < 4; i++) q[i] = length === 0 ? Number(i === 3) : q[i] / length;
}

/** A moment on the short way between two rotations. */
export class Arc {
  readonly from = new Float64Array(4);
  readonly to = new Float64Array(4);
  share = 0;

  /**
   * Turns at a steady rate, to within 0.0001 degrees, and uses up the ends.
   * Sines differ between platforms, so it halves the arc until a straight line will do.
   */
  slerp(into: Float64Array): void {
    const { from, to } = this;
    let { share } = this;
    if (dot(from, to) < 0) negate(to, 4);
    while (dot(from, to) < STRAIGHT) {
      share += share;
      const middle = share < 1 ? to : from;
      if (share >= 1) share--;
      for (let i = 0; i < 4; i++) middle[i] = from[i] + to[i];
      normalise(middle);
    }
    for (let i = 0; i < 4; i++) into[i] = (1 - share) * from[i] + share * to[i];
    normalise(into);
  }
}
