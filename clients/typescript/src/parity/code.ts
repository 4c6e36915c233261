// A body is dealt into parts, a byte to each in turn. A packet's parity is a weighted sum, in GF(256), of the parts of
// the packets just before it. Addition there is XOR.

/** By a packet's code: the parts of each body, and the packets that the parity covers. Code 0 is no parity. */
export const PARTS: readonly number[] = [0, 2, 2, 3, 3, 3, 4, 4];
export const SPANS: readonly number[] = [0, 2, 5, 3, 7, 14, 4, 9];
export const MAX_PARTS = 4;
export const MAX_SPAN = 14;
/** How many packets after a lost one may help to rebuild it. */
export const HORIZON = 16;

/** x^8 + x^4 + x^3 + x^2 + 1 */
const POLYNOMIAL = 0x11d;

const products = new Uint8Array(256 * 256);
const inverses = new Uint8Array(256);

for (let a = 0; a < 256; a++) {
  for (let b = 1; b < 256; b++) {
    // a times b is twice a times half of b, plus a if b is odd.
    let product = times(a, b >> 1) << 1;
    if (product > 255) product ^= POLYNOMIAL;
    product ^= a * (b % 2);
    products[256 * a + b] = product;
    if (product === 1) inverses[a] = b;
  }
}

export function times(a: number, b: number): number {
  return products[256 * a + b];
}

export function inverse(a: number): number {
  return inverses[a];
}

/** Returns the weight of one part of the packet that is some way before the parity's. */
export function weight(back: number, part: number): number {
  return inverse(back ^ (32 + part));
}
