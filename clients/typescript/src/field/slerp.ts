/** The cosine of an arc that is short enough to take as straight. */
const STRAIGHT = 0.9995;

const a = new Float64Array(4);
const b = new Float64Array(4);

/**
 * Turns at a steady rate between two rotations in a ring of rows, to within 0.0001 degrees.
 * Sines differ between platforms, so it halves the arc until a straight line will do.
 */
export function slerp(into: Float64Array, ring: Int32Array, from: number, to: number, blend: { share: number }): void {
  for (let i = 0; i < 4; i++) {
    a[i] = ring[from + i];
    b[i] = ring[to + i];
  }
  normalise(a);
  normalise(b);
  if (dot(a, b) < 0) for (let i = 0; i < 4; i++) b[i] = -b[i];

  let u = blend.share;
  for (; u > 1; u--) {
    const twice = 2 * dot(a, b);
    for (let i = 0; i < 4; i++) {
      const next = twice * b[i] - a[i];
      a[i] = b[i];
      b[i] = next;
    }
    normalise(b);
  }
  while (dot(a, b) < STRAIGHT) {
    u += u;
    const middle = u < 1 ? b : a;
    if (u >= 1) u--;
    for (let i = 0; i < 4; i++) middle[i] = a[i] + b[i];
    normalise(middle);
  }
  for (let i = 0; i < 4; i++) into[i] = (1 - u) * a[i] + u * b[i];
  normalise(into);
}

function dot(p: Float64Array, q: Float64Array): number {
  return p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3];
}

/** Zero becomes no rotation. */
function normalise(q: Float64Array): void {
  const length = Math.sqrt(dot(q, q));
  for (let i = 0; i < 4; i++) q[i] = length === 0 ? Number(i === 3) : q[i] / length;
}
