import { BitReader } from "../bits.js";
import { type Program, TABLE_PARTS } from "./program.js";

/** Of a table's frequencies. */
export const TOTAL = 65536;

/** The range decoder. Its range stays from 2^32 to 2^48, which doubles hold exactly. */
export class RangeDecoder {
  /** It has met bytes that no encoder writes. Most damage does not show here. */
  broken = false;
  private source = new BitReader();
  private at = 0;
  private code = 0;
  /** A 65536th of the range. */
  private unit = 0;

  /** Starts from the source's next bit. The range is smaller by the bits of that byte which have been read. */
  start(source: BitReader): void {
    const used = source.at & 7;
    this.source = source;
    this.broken = false;
    this.at = source.at >> 3;
    this.unit = 2 ** (32 - used);
    const word = this.next();
    const unread = ((word >> (8 + used)) << 8) | (word & 255);
    this.code = (unread * TOTAL + this.next()) * TOTAL + this.next();
  }

  /** Reads a bit, given the frequency of 0. */
  bit(zeroSize: number): number {
    if (this.point() < zeroSize) {
      this.take(0, zeroSize);
      return 0;
    }
    this.take(zeroSize, TOTAL - zeroSize);
    return 1;
  }

  symbol({ starts, tables, nearest }: Program, table: number): number {
    const point = this.point();
    const first = tables[table];
    let at = first + nearest[table * TABLE_PARTS + (point >> 10)];
    while (starts[at + 1] <= point) at++;
    this.take(starts[at], starts[at + 1] - starts[at]);
    return at - first;
  }

  /** Reads from 1 to 32 raw bits. */
  bits(n: number): number {
    if (n > 16) return this.bits(16) | (this.bits(n - 16) << 16);
    const value = this.point() >> (16 - n);
    this.take(value << (16 - n), TOTAL >> n);
    return value;
  }

  private point(): number {
    const point = (this.code / this.unit) | 0;
    if (point < TOTAL) return point;
    this.broken = true;
    this.code = 0;
    return 0;
  }

  private take(start: number, size: number): void {
    const range = this.unit * size;
    this.code -= this.unit * start;
    if (range < 2 ** 32) {
      this.unit = range;
      this.code = this.code * TOTAL + this.next();
    } else {
      this.unit = Math.floor(range / TOTAL);
    }
  }

  private next(): number {
    const word = this.source.data.getUint16(Math.min(this.at, this.source.size));
    this.at += 2;
    return word;
  }
}
