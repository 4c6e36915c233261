import { malformed } from "./errors.js";

/** From this quotient on, a Rice code goes on as an Exp-Golomb code. */
const RICE_LIMIT = 3;
/** The bits that one look is sure to hold. */
export const PEEK_BITS = 25;

/** Reads bits, lowest first, from its own copy of some bytes. Past the end it reads zeros. */
export class BitReader {
  readonly bytes: Uint8Array;
  readonly data: DataView;
  size = 0;
  /** In bits. */
  at = 0;

  constructor(capacity: number) {
    this.bytes = new Uint8Array(capacity + 4);
    this.data = new DataView(this.bytes.buffer);
  }

  load(bytes: Uint8Array): void {
    this.bytes.set(bytes);
    this.size = bytes.length;
    this.data.setInt32(this.size, 0);
    this.at = 0;
  }

  /** Refuses bytes whose end has been passed. */
  checkEnd(): void {
    if (this.at > 8 * this.size) throw malformed();
  }

  /** Passes over the padding, and returns the index of the next byte. */
  align(): number {
    this.checkEnd();
    this.at = (this.at + 7) & ~7;
    return this.at >> 3;
  }

  peek(): number {
    return this.data.getInt32(Math.min(this.at >> 3, this.size), true) >> (this.at & 7);
  }

  /** Reads up to 32 bits. All 32 make a signed number. */
  bits(n: number): number {
    if (n > PEEK_BITS) return this.bits(16) | (this.bits(n - 16) << 16);
    const value = this.peek() & ((1 << n) - 1);
    this.at += n;
    return value;
  }

  bool(): boolean {
    return this.bits(1) === 1;
  }

  wide(n: number): bigint {
    return n <= 24 ? BigInt(this.bits(n)) : BigInt(this.bits(24)) | (this.wide(n - 24) << 24n);
  }

  /** Reads a number, and refuses one over a limit that is under 2^24. */
  bounded(order: number, limit: number): number {
    let quotient = this.unary(RICE_LIMIT + 24);
    if (quotient >= RICE_LIMIT) {
      const width = quotient - RICE_LIMIT;
      quotient = (1 << width) + this.bits(width) + RICE_LIMIT - 1;
    }
    const value = (quotient << order) | this.bits(order);
    if (value > limit) throw malformed();
    return value;
  }

  /** Reads a number of up to 64 bits. */
  id(order: number): bigint {
    const zeros = this.unary(RICE_LIMIT + 63 - order);
    const width = zeros - RICE_LIMIT;
    const quotient = width < 0 ? BigInt(zeros) : (1n << BigInt(width)) + this.wide(width) + BigInt(RICE_LIMIT - 1);
    return BigInt.asUintN(64, (quotient << BigInt(order)) | this.wide(order));
  }

  private unary(limit: number): number {
    let zeros = 0;
    while (!this.bool()) if (++zeros > limit) throw malformed();
    return zeros;
  }
}

export function unzigzag(value: number): number {
  return (value >>> 1) ^ -(value & 1);
}

/** Returns the number nearest to `about` whose lowest n bits are those of `low`. */
export function unwrap(low: number, about: number, n: number): number {
  return about + (((low - about) << (32 - n)) >> (32 - n));
}
