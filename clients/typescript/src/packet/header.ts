import { type BitReader, unzigzagWide } from "../bits.js";
import { malformed } from "../errors.js";
import { MAX_AGE } from "../field/history.js";
import { duration, type Schema } from "./schema.js";

/** These bound the runs of a header, and the packets that they pass. */
const MAX_RUNS = 1024;
export const MAX_REACH = 1 << 15;
/** In microseconds. It is 142 years. */
const MAX_TIME = 2 ** 52;
const DELAY_UNIT = 100;
const SAVING_UNIT = 128;

// The orders of the header's numbers.
const RUN_ORDER = 2;
const NEAR_ORDER = 1;
const JITTER_ORDER = 10;
const TICK_ORDER = 8;
const TIME_ORDER = 16;

// The forms of the bases.
const LAST_PACKETS = 0;
const LISTED_RUNS = 2;

// The forms of the time, after 0 for on time. With the last, the tick and the extras come first.
const JITTERED = 1;
const NEARLY_ON_TIME = 2;
const UNUSUAL = 3;
/** In zigzagged microseconds. */
const MOST_NEARLY = 16;

/** What a packet hands on to those that have it as their newest base. */
export interface Stamp {
  /** It wraps at 32 bits. */
  readonly tick: number;
  readonly time: number;
  /** The hash of the model that the body may use; 0 for none. */
  readonly model: number;
  /** Of the last entity that came whole: in this packet, or else as its newest base has it, or else 0. */
  readonly lastId: bigint;
}

/** The start of a body. */
export class Header implements Stamp {
  /** A run skips some packets, then names some as bases. The runs go back from the packet before this one. */
  runs = 0;
  readonly skipped: number[] = [];
  readonly used: number[] = [];

  tick = 0;
  time = 0;
  model = 0;
  /** It is final only once the packet's changes have been read. */
  lastId = 0n;
  /** One way, as the sender measures it. This and the next two are -1 if they are left out. */
  delay = -1;
  /** The recent size of snapshots over that in delta's codes. */
  overDelta = -1;
  digest = -1;

  readBases(r: BitReader, schema: Schema): void {
    const form = r.choice(LISTED_RUNS);
    if (form === LISTED_RUNS) {
      this.readRuns(r);
    } else {
      this.runs = 1;
      this.skipped[0] = form === LAST_PACKETS ? 0 : 1 + r.bounded(RUN_ORDER, MAX_REACH);
      this.used[0] = schema.depth;
    }
    r.checkEnd();
  }

  /** Reads the rest, most of which is given as it differs from the newest base. */
  readRest(r: BitReader, schema: Schema, newestBase: Stamp | undefined): void {
    this.delay = this.overDelta = this.digest = -1;
    this.model = newestBase?.model ?? 0;
    this.lastId = newestBase?.lastId ?? 0n;
    if (newestBase === undefined) {
      this.tick = r.bounded(TICK_ORDER, 2 ** 32 - 1) | 0;
      this.time = unzigzagWide(r.bounded(TIME_ORDER, 2 * MAX_TIME));
      this.readExtras(r);
    } else {
      this.readDifferences(r, schema, newestBase);
    }
    r.checkEnd();
  }

  private readRuns(r: BitReader): void {
    this.runs = r.bounded(0, MAX_RUNS);
    let reach = 0;
    for (let i = 0; i < this.runs; i++) {
      this.skipped[i] = r.bounded(RUN_ORDER, MAX_REACH);
      this.used[i] = 1 + r.bounded(RUN_ORDER, MAX_REACH);
      reach += this.skipped[i] + this.used[i];
    }
    if (reach > MAX_REACH) throw malformed();
  }

  private readDifferences(r: BitReader, schema: Schema, base: Stamp): void {
    let ticks = this.skipped[0] + 1;
    let form = r.choice(UNUSUAL);
    if (form === UNUSUAL) {
      const given = r.bounded(0, MAX_AGE);
      if (given > 0) ticks = given;
      this.readExtras(r);
      form = r.choice(UNUSUAL);
    }
    let off = 0;
    if (form === JITTERED) off = r.bounded(JITTER_ORDER, 2 * MAX_TIME);
    if (form === NEARLY_ON_TIME) off = 1 + r.bounded(NEAR_ORDER, MOST_NEARLY - 1);
    this.tick = (base.tick + ticks) | 0;
    this.time = base.time + duration(schema, ticks) + unzigzagWide(off);
    if (form === UNUSUAL || ticks > MAX_AGE || this.time < base.time || this.time > MAX_TIME) throw malformed();
  }

  private readExtras(r: BitReader): void {
    if (r.bool()) this.delay = r.bits(16) * DELAY_UNIT;
    if (r.bool()) this.overDelta = r.bits(8) / SAVING_UNIT;
    if (r.bool()) this.model = r.bits(32);
    if (r.bool()) this.digest = r.bits(8);
  }
}
