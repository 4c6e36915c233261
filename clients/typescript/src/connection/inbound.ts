import { unwrap } from "../bits.js";
import { WireError } from "../errors.js";
import { SECOND } from "../time.js";
import { Arrivals } from "./arrivals.js";
import { PACKET_WINDOW } from "./recent.js";

/** How a packet relates to those before it. The first starts the connection afresh, and a stale one is dropped. */
export type Standing = "first" | "newest" | "late" | "repeated" | "stale";

/** What a packet says about its connection. */
export interface Address {
  readonly number: number;
  readonly hello: boolean;
  readonly id: number;
}

/** After turning hellos away for so long, a receiver's own state is at fault. */
const GIVE_UP_AFTER = SECOND;

/** The receiver's end of a connection, which puts packets in order. */
export class Inbound {
  started = false;
  id = 0;
  arrivals = new Arrivals(0);
  /** The first hello that was turned away since the last packet that was not. */
  private refusing = false;
  private refusedAt = 0;
  private refusedNumber = 0;

  get newest(): number {
    return this.arrivals.recent.newest;
  }

  /** Returns a packet's place in the connection. Unlike its number, that never wraps. */
  seqOf(packet: Address): number {
    return unwrap(packet.number, this.newest, 16);
  }

  place(now: number, packet: Address): Standing {
    if (!this.started) return "first";
    const seq = this.seqOf(packet);
    const foreign = packet.hello && packet.id !== this.id;
    const stale = seq <= this.newest - PACKET_WINDOW;
    if (packet.hello && (foreign || stale) && this.givesUp(now, packet.number)) return "first";
    if (foreign) {
      throw new WireError("other-connection", "the packet is from another connection; each needs a new Receiver");
    }
    if (stale) return "stale";
    if (seq > this.newest) return "newest";
    return this.arrivals.recent.has(seq) ? "repeated" : "late";
  }

  /** Records a good packet, so that it is acknowledged. */
  arrive(now: number, packet: Address, standing: Standing): void {
    if (standing === "first") {
      this.started = true;
      this.id = packet.id;
      this.arrivals = new Arrivals(packet.number - 1);
    }
    this.refusing = false;
    this.arrivals.add(this.seqOf(packet), now);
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
