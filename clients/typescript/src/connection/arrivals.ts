import { MILLISECOND } from "../time.js";

/** How many packets behind the newest another may be and still count. */
export const PACKET_WINDOW = 1024;
const ACK_VERSION = 1;

/** Remembers which recent packets were received. */
export class Arrivals {
  /** Something arrived since the last ack. */
  owed = false;
  private readonly seen = new Uint8Array(PACKET_WINDOW);
  private newestAt = 0;
  private oldestSinceAck = 0;
  /** The newest packet at the last ack, and at the one before. */
  private acked = 0;
  private ackedBefore = 0;

  constructor(public newest: number) {
    this.acked = this.ackedBefore = newest;
  }

  /** Asks of a packet that is within the window. */
  has(seq: number): boolean {
    return this.seen[seq & (PACKET_WINDOW - 1)] === 1;
  }

  add(seq: number, now: number): void {
    if (seq > this.newest) {
      for (let skipped = Math.max(this.newest + 1, seq - PACKET_WINDOW); skipped < seq; skipped++) {
        this.seen[skipped & (PACKET_WINDOW - 1)] = 0;
      }
      this.newest = seq;
      this.newestAt = now;
    }
    this.seen[seq & (PACKET_WINDOW - 1)] = 1;
    if (!this.owed || seq < this.oldestSinceAck) this.oldestSinceAck = seq;
    this.owed = true;
  }

  /** Writes some bytes, in which bit i says whether the packet i + 1 before the newest has arrived. */
  writeBits(into: Uint8Array, at: number, bytes: number): void {
    into.fill(0, at, at + bytes);
    for (let i = 0; i < 8 * bytes; i++) {
      into[at + (i >> 3)] |= this.seen[(this.newest - 1 - i) & (PACKET_WINDOW - 1)] << (i & 7);
    }
  }

  /** Covers at least 16 packets, and all that the last ack was for, so that one lost ack costs nothing. */
  writeAck(into: Uint8Array, now: number): number {
    const depth = Math.max(this.newest - Math.min(this.ackedBefore, this.oldestSinceAck), 16);
    const bytes = (Math.min(depth, PACKET_WINDOW - 40) + 7) >> 3;
    into[0] = this.newest;
    into[1] = this.newest >> 8;
    into[2] = ACK_VERSION;
    into[3] = Math.min(Math.round(Math.max(now - this.newestAt, 0) / MILLISECOND), 255);
    this.writeBits(into, 4, bytes);
    this.owed = false;
    this.ackedBefore = this.acked;
    this.acked = this.newest;
    return 4 + bytes;
  }
}
