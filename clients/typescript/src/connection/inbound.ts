import { unwrap } from "../bits.js";
import { WireError } from "../errors.js";
import { type Header, TIME_BITS } from "../header.js";
import { SECOND } from "../time.js";
import { Arrivals, PACKET_WINDOW } from "./arrivals.js";
import { SenderClock } from "./clock.js";

/** How a packet relates to those before it. The first starts the connection afresh, and a stale one is dropped. */
export type Standing = "first" | "newest" | "late" | "repeated" | "stale";

/** After turning hellos away for so long, a receiver's own state is at fault. */
const GIVE_UP_AFTER = SECOND;
/** Loss is averaged over about 256 packets. */
const LOSS_KEEP = 1 - 1 / 256;

/** The receiver's end of a connection: order, acks, loss and the sender's clock. */
export class Inbound {
  started = false;
  id = 0;
  clock = new SenderClock();
  arrivals = new Arrivals(0);
  private newestTime = 0;
  private expected = 0;
  private arrived = 0;
  /** The first hello that was turned away since the last packet that was not. */
  private refusing = false;
  private refusedAt = 0;
  private refusedNumber = 0;

  /** The share of recent packets that have not arrived. */
  get loss(): number {
    return Math.max(this.expected - this.arrived, 0) / Math.max(this.expected, 1);
  }

  /** Completes a header's time and sequence number, and says where its packet stands. */
  place(now: number, header: Header): Standing {
    header.seq = header.number;
    if (!this.started) return "first";
    if (!header.hello) header.time = unwrap(header.time, this.newestTime, TIME_BITS);
    const newest = this.arrivals.newest;
    let seq = unwrap(header.number, newest, 16);
    // Time settles the order when the numbers are more than half a turn apart.
    if (header.time > this.newestTime && seq <= newest) seq += 1 << 16;

    const foreign = header.hello && header.id !== this.id;
    const stale = (header.time < this.newestTime && seq > newest) || seq <= newest - PACKET_WINDOW;
    if (header.hello && (foreign || stale) && this.givesUp(now, header.number)) return "first";
    if (foreign)
      throw new WireError("other-connection", "the packet is from another connection; each needs a new Receiver");
    header.seq = seq;
    if (stale) return "stale";
    if (seq > newest) return "newest";
    return this.arrivals.has(seq) ? "repeated" : "late";
  }

  /** Records a good packet, so that it is acknowledged and sets the clock. */
  accept(now: number, header: Header, standing: Standing): void {
    if (standing === "first") {
      this.started = true;
      this.id = header.id;
      this.clock = new SenderClock();
      this.arrivals = new Arrivals(header.seq - 1);
      this.expected = this.arrived = 0;
    }
    this.refusing = false;
    const ahead = header.seq - this.arrivals.newest;
    if (ahead > 0) {
      for (let i = Math.min(ahead, PACKET_WINDOW); i > 0; i--) {
        this.expected = this.expected * LOSS_KEEP + 1;
        this.arrived *= LOSS_KEEP;
      }
      this.newestTime = header.time;
      this.clock.observe(header.time, now);
      if (header.delay >= 0) this.clock.delay = header.delay;
    }
    if (standing !== "repeated") this.arrived++;
    this.arrivals.add(header.seq, now);
  }

  /** Notes a hello that does not fit, and says whether later and later ones have been all that came for too long. */
  private givesUp(now: number, number: number): boolean {
    if (!this.refusing || unwrap(number, this.refusedNumber, 16) < this.refusedNumber) {
      this.refusing = true;
      this.refusedAt = now;
      this.refusedNumber = number;
    }
    return number !== this.refusedNumber && now - this.refusedAt >= GIVE_UP_AFTER;
  }
}
