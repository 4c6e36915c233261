import { BitReader, unzigzag } from "../bits.js";
import type { ByteReader } from "../buffer.js";
import { RangeDecoder, TOTAL } from "./range.js";
import { check, OUT_OF_RANGE } from "./source.js";

/** How many digits are coded by their counts. The rest are raw. */
const COUNTED_DIGITS = 8;
const MAX_NUMBERS = 1 << 22;

/** Counts the bits that have come at one point of a number. */
class Context {
  readonly seen = [0, 0];
  readonly next: (Context | undefined)[] = [undefined, undefined];
}

/**
 * Reads the numbers of a model of version 2. Each is its count of binary digits, in unary, and then the digits after
 * the first. The chance of each bit comes from the bits that have followed the same start in the same named context.
 */
export class NumberReader {
  private readonly decoder = new RangeDecoder();
  private readonly contexts = new Map<string, Context>();
  private context = new Context();
  private numbers = 0;

  constructor({ bytes, at, end }: ByteReader) {
    this.decoder.start(new BitReader().load(bytes, at, end));
  }

  number(name: string, limit: number): number {
    check(++this.numbers <= MAX_NUMBERS, "it has too many numbers");
    this.context = this.contexts.get(name) ?? new Context();
    this.contexts.set(name, this.context);
    const value = this.digits();
    check(value >>> 0 <= limit && !this.decoder.broken, OUT_OF_RANGE);
    return value;
  }

  signed(name: string): number {
    return unzigzag(this.number(name, 2 ** 32 - 1));
  }

  private digits(): number {
    let digits = 0;
    while (this.bit() === 1) check(++digits <= 32, OUT_OF_RANGE);
    if (digits === 0) return 0;
    const raw = Math.max(digits - 1 - COUNTED_DIGITS, 0);
    let value = 1;
    for (let i = 1; i < digits - raw; i++) value = 2 * value + this.bit();
    return raw === 0 ? value : (value << raw) | this.decoder.bits(raw);
  }

  private bit(): number {
    const { seen, next } = this.context;
    const zeroSize = 1 + Math.floor(((TOTAL - 2) * (2 * seen[0] + 1)) / (2 * (seen[0] + seen[1]) + 2));
    const bit = this.decoder.bit(zeroSize);
    seen[bit]++;
    this.context = next[bit] ??= new Context();
    return bit;
  }
}
