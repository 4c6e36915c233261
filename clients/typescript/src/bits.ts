import { copyBytes } from "./buffer.js";
import { malformed } from "./errors.js";

/** From this quotient on, a Rice code goes on as an Exp-Golomb code. */
const RICE_LIMIT = 3;
/** The bits that one look is sure to hold. */
export const PEEK_BITS = 25;
/** The zeros that follow a reader's bytes, so that a look at the end needs no care. */
const PADDING = 4;

/** Reads bits, lowest first, from its own copy of some bytes. Past the end it reads zeros. */
export class BitReader {
  private bytes = new Uint8Array(PADDING);
  data = new DataView(this.bytes.buffer);
  size = 0;
  /** In bits. */
  at = 0;

  load(bytes: Uint8Array, from = 0, to = bytes.length): this {
    this.size = to - from;
    if (this.size + PADDING > this.bytes.length) {
      this.bytes = new Uint8Array(2 * this.size + PADDING);
      this.data = new DataView(this.bytes.buffer);
    }
    copyBytes(this.bytes, 0, bytes, from, to);
    this.data.setInt32(this.size, 0);
    this.at = 0;
    return this;
  }

  /** Refuses bytes whose end has been passed. */
  checkEnd(): void {
    if (this.at > 8 * this.size) throw malformed();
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

  /** Reads any number of bits, without a sign. The result is exact up to 2^53. */
  wide(n: number): number {
    return n <= PEEK_BITS ? this.bits(n) : this.bits(PEEK_BITS) + this.wide(n - PEEK_BITS) * 2 ** PEEK_BITS;
  }

  big(n: number): bigint {
    return n <= PEEK_BITS ? BigInt(this.bits(n)) : this.big(PEEK_BITS) | (this.big(n - PEEK_BITS) << BigInt(PEEK_BITS));
  }

  /** Reads a choice from 0 to `last`: so many zeros and then a one, which the last lacks. */
  choice(last: number): number {
    let choice = 0;
    while (choice < last && !this.bool()) choice++;
    return choice;
  }

  /** Reads a number, and refuses one over a limit. */
  bounded(order: number, limit: number): number {
    let quotient = this.unary(order);
    if (quotient >= RICE_LIMIT) {
      const width = quotient - RICE_LIMIT;
      quotient = 2 ** width + this.wide(width) + RICE_LIMIT - 1;
    }
    const value = quotient * (1 << order) + this.bits(order);
    if (value > limit) throw malformed();
    return value;
  }

  /** Reads a number of up to 64 bits. */
  id(order: number): bigint {
    const zeros = this.unary(order);
    const width = zeros - RICE_LIMIT;
    const quotient = width < 0 ? BigInt(zeros) : (1n << BigInt(width)) + this.big(width) + BigInt(RICE_LIMIT - 1);
    return BigInt.asUintN(64, (quotient << BigInt(order)) | this.big(order));
  }

  private unary(order: number): number {
    const most = RICE_LIMIT + 63 - order;
    const zeros = this.choice(most + 1);
    if (zeros > most) throw malformed();
    return zeros;
  }
}

/** Writes bits, lowest first, into bytes that have room for them. */
export class BitWriter {
  private bytes: Uint8Array = new Uint8Array(0);
  /** In bits. */
  length = 0;

  start(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.length = 0;
  }

  /** Writes the lowest n bits of a number. */
  bits(value: number, n: number): void {
    for (let i = 0; i < n; i++, this.length++) {
      if (this.length % 8 === 0) this.bytes[this.length >> 3] = 0;
      this.bytes[this.length >> 3] |= ((value >> i) & 1) << (this.length & 7);
    }
  }

  bool(value: boolean): void {
    this.bits(Number(value), 1);
  }

  /** Writes what `BitReader.bounded` reads. */
  number(value: number, order: number): void {
    const quotient = value >> order;
    const width = extraWidth(quotient);
    this.bits(0, Math.min(quotient, RICE_LIMIT) + width);
    this.bool(true);
    this.bits(quotient - RICE_LIMIT + 1, width);
    this.bits(value, order);
  }
}

/** Returns how many bits `BitWriter.number` writes. */
export function numberLength(value: number, order: number): number {
  const quotient = value >> order;
  return Math.min(quotient, RICE_LIMIT) + 2 * extraWidth(quotient) + 1 + order;
}

function extraWidth(quotient: number): number {
  return quotient < RICE_LIMIT ? 0 : bitLength(quotient - RICE_LIMIT + 1) - 1;
}

export function bitLength(value: number): number {
  return 32 - Math.clz32(value);
}

/** Undoes the order 0, -1, 1, -2 and so on, for a number of 32 bits. */
export function unzigzag(value: number): number {
  return (value >>> 1) ^ -(value & 1);
}

/** The same for a number up to 2^53. */
export function unzigzagWide(value: number): number {
  return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
}

/** Returns the number nearest to `about` whose lowest n bits are those of `low`. */
export function unwrap(low: number, about: number, n: number): number {
  return about + (((low - about) << (32 - n)) >> (32 - n));
}
