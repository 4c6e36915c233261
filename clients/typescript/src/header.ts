import type { BitReader } from "./bits.js";
import { PACKET_WINDOW } from "./connection/arrivals.js";
import { crc32 } from "./crc32.js";
import { malformed, WireError } from "./errors.js";

/** What follows a header. */
export const enum PacketKind {
  Delta,
  Entropy,
  Schema,
  Model,
}

export const TIME_BITS = 29;
export const TICK_BITS = 12;

const VERSION = 2;
const KINDS = [PacketKind.Delta, PacketKind.Entropy, PacketKind.Schema, PacketKind.Model];
const DELAY_UNIT = 100;
const MAX_SLOTS = (1 << 19) - 1;
const MAX_RUNS = 16;
const SUM_AT = 3;
const SUM_END = 7;

/** The header of the packet that is being read. Times are microseconds. */
export class Header {
  number = 0;
  /** The number, unwrapped. */
  seq = 0;
  hello = false;
  kind = PacketKind.Delta;
  hasChanges = false;
  /** What the checksum was mixed with, if the packet is undamaged: the connection's ID and the files' hashes. */
  key = 0;
  time = 0;
  /** One way; negative if left out. */
  delay = 0;
  id = 0;

  tick = 0;
  /** The packet covers the slots from one up to the other. */
  from = 0;
  to = 0;
  /** Going back from this packet, how many to skip and how many to build on, in turn. */
  readonly runs = new Int32Array(2 * MAX_RUNS);
  runCount = 0;
  /** The recent payload over delta's; 0 if left out. */
  overDelta = 0;

  get isSnapshot(): boolean {
    return this.kind < PacketKind.Schema;
  }

  /** Reads a header, and leaves the reader at the payload. */
  read(r: BitReader): void {
    if (r.size < SUM_END) throw malformed();
    this.number = r.bits(16);
    const version = r.bits(3);
    if (version !== VERSION) {
      throw new WireError(
        "version",
        `the packet has format version ${version}, and this receiver reads only snapshots, version ${VERSION}`,
      );
    }
    this.hello = r.bool();
    const hasDelay = r.bool();
    this.kind = KINDS[r.bits(2)];
    this.hasChanges = r.bool();
    this.key = r.bits(32) ^ crc32(r.bytes, SUM_END, r.size, crc32(r.bytes, 0, SUM_AT));
    this.time = r.bits(TIME_BITS);
    this.delay = hasDelay ? r.bits(16) * DELAY_UNIT : -1;
    if (this.hello) {
      this.time = (r.bits(32) >>> 0) + r.bits(32) * 2 ** 32;
      this.id = r.bits(16);
      if (!Number.isSafeInteger(this.time)) throw malformed();
    }
    if (this.isSnapshot) this.readSnapshot(r);
    r.align();
  }

  private readSnapshot(r: BitReader): void {
    this.tick = r.bits(this.hello ? 32 : TICK_BITS);
    this.from = r.bounded(0, MAX_SLOTS);
    this.to = this.from + r.bounded(5, MAX_SLOTS - this.from);
    this.runCount = r.bounded(0, MAX_RUNS);
    for (let i = 0; i < 2 * this.runCount; i++) this.runs[i] = r.bounded(2, PACKET_WINDOW);
    this.overDelta = r.bool() ? r.bits(8) / 128 : 0;
  }
}
