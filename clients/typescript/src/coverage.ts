import { PACKET_WINDOW } from "./connection/arrivals.js";
import { malformed, WireError } from "./errors.js";
import { MAX_AGE, WINDOW } from "./field/history.js";
import type { Header } from "./header.js";

class Logged {
  seq = 0;
  tick = 0;
  from = 0;
  to = 0;
}

/** Logs the packets that were applied, and says at which ticks those that a packet builds on covered each slot. */
export class Coverage {
  /** By age, for the slot of the last `seek`. */
  readonly covered = new Uint8Array(MAX_AGE + 1);
  /** The least and the greatest of those ages. With none, the least is the greater. */
  newest = 0;
  oldest = 0;

  private readonly log = Array.from({ length: PACKET_WINDOW }, () => new Logged());
  /** Only the first `count` are in use. */
  private readonly bases: Logged[] = [];
  private count = 0;
  private tick = 0;
  /** The slot at which the ticks may change. */
  private until = 0;

  add(header: Header): void {
    const logged = this.log[header.seq & (PACKET_WINDOW - 1)];
    logged.seq = header.seq;
    logged.tick = header.tick;
    logged.from = header.from;
    logged.to = header.isSnapshot ? header.to : header.from;
  }

  /** Looks up the packets that a header lists. It gives false for a packet that comes too late to be decoded. */
  findBases(header: Header, ahead: number): boolean {
    this.count = this.until = 0;
    this.tick = header.tick;
    for (let run = 0, seq = header.seq; run < header.runCount; run++) {
      seq -= header.runs[2 * run];
      for (let used = header.runs[2 * run + 1]; used > 0; used--) {
        const base = this.log[--seq & (PACKET_WINDOW - 1)];
        if (base.seq > seq) return false;
        if (base.seq < seq) throw new WireError("no-base", "the packet builds on one that was never applied");
        if (base.from === base.to) continue;
        const age = (header.tick - base.tick) | 0;
        if (age < 1 || age > MAX_AGE) throw malformed();
        if (age - ahead >= WINDOW) return false;
        this.bases[this.count++] = base;
      }
    }
    return ahead > -WINDOW;
  }

  /** It must be given rising slots. */
  seek(slot: number): void {
    if (slot < this.until) return;
    this.covered.fill(0);
    this.newest = WINDOW;
    this.oldest = 0;
    this.until = 1 << 29;
    for (let i = 0; i < this.count; i++) {
      const { tick, from, to } = this.bases[i];
      if (slot >= to) continue;
      this.until = Math.min(this.until, slot < from ? from : to);
      if (slot < from) continue;
      const age = (this.tick - tick) | 0;
      this.covered[age] = 1;
      this.newest = Math.min(this.newest, age);
      this.oldest = Math.max(this.oldest, age);
    }
  }
}
