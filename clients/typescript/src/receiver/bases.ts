import { PAST_STEPS } from "../entropy/program.js";
import { malformed } from "../errors.js";
import { type History, MAX_AGE } from "../field/history.js";
import type { Header } from "../packet/header.js";
import { HELD, PRESENT, type Slots, STARTS } from "../replica/slots.js";
import { Cell, type Track } from "../replica/track.js";
import type { Logged, PacketLog } from "./log.js";
import type { Body } from "./waiting.js";

/** The most rows that a model reads: those of the base's tick and the few before it, and the next that is known. */
export const MODEL_ROWS = PAST_STEPS + 1;

// How a header lists a tick.
const IN_PART = 1;
/** One of its bases covered every slot. */
const WHOLLY = 2;

/** The packets that a body builds on. An age here counts ticks back from the body's. */
export class Bases {
  /** The age of the oldest, or 0 if there is none. */
  oldestAge = 0;
  /** Ticks from the receiver's newest to the body's; at most a window. */
  ahead = 0;
  private seq = 0;
  private count = 0;
  private readonly packets: Logged[] = [];
  private readonly listing = new Uint8Array(MAX_AGE + 1);

  constructor(
    private readonly log: PacketLog,
    private readonly slots: Slots,
  ) {}

  get newest(): Logged | undefined {
    return this.count > 0 ? this.packets[0] : undefined;
  }

  /** Looks up the packets that a header lists. If one is missing, the body notes that it needs it. */
  find(header: Header, body: Body): boolean {
    this.seq = body.seq;
    this.count = 0;
    for (let run = 0, seq = body.seq; run < header.runs; run++) {
      seq -= header.skipped[run];
      for (let i = 0; i < header.used[run]; i++) {
        const packet = this.log.find(--seq);
        if (packet === undefined) {
          body.needs = seq;
          return false;
        }
        this.packets[this.count++] = packet;
      }
    }
    return true;
  }

  /** Notes their ages, now that the body's tick is known. */
  date(tick: number): void {
    this.ahead = this.slots.line.ahead(tick);
    this.oldestAge = 0;
    this.listing.fill(0);
    for (let i = 0; i < this.count; i++) {
      const packet = this.packets[i];
      const age = (tick - packet.tick) | 0;
      if (age < 1 || age > MAX_AGE) throw malformed();
      packet.listedBy = this.seq;
      this.listing[age] |= packet.all ? WHOLLY : IN_PART;
      this.oldestAge = Math.max(this.oldestAge, age);
    }
  }

  /** Finds at most some rows of a slot's history: those in which a base carried its entity, back to a start. */
  gather(slot: number, track: Track, most: number, history: History): void {
    const { slots, ahead, listing } = this;
    history.start(track.ring);
    for (let age = Math.max(ahead, 1); age <= this.oldestAge; age++) {
      const marks = slots.at(slot, age - ahead);
      if (marks & PRESENT) {
        const place = slots.line.place(age - ahead);
        if (listing[age] & WHOLLY || (listing[age] !== 0 && this.log.isListed(track.get(place, Cell.Seq), this.seq))) {
          history.add(track.row(place), age);
          if (history.count === most || (most === MODEL_ROWS && age >= history.ages[0] + PAST_STEPS)) return;
        }
      }
      if (marks & STARTS && history.count > 0) return;
    }
  }

  /** Says whether a slot was empty at a tick between a base's and the body's. If so, it has no record. */
  emptiedSince(slot: number, baseAge: number): boolean {
    const { slots, ahead } = this;
    for (let age = Math.max(ahead, 1); age < baseAge; age++) {
      const marks = slots.at(slot, age - ahead);
      if (marks & HELD && !(marks & PRESENT)) return true;
    }
    return false;
  }
}
