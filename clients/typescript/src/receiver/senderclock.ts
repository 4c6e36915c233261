import { LagFilter } from "../connection/lag.js";
import { clamp, MILLISECOND, scale } from "../time.js";

const SHORTEST_SPAN = 500 * MILLISECOND;
/** A span is off if it differs from the pace by this share. */
const PACE_TOLERANCE = 0.04;
/** The pace changes once two or more spans in a row have drifted further than jitter or a late frame would. */
const DRIFT_LIMIT = 150 * MILLISECOND;
const SLOWEST_PACE = 1 / 64;
const FASTEST_PACE = 8;

/** A reading of the receiver's clock, and of another at the same moment. */
class Instant {
  now = 0;
  other = 0;

  set(now: number, other: number): void {
    this.now = now;
    this.other = other;
  }
}

/** Estimates the sender's clock, which may pause or run in slow motion. */
export class SenderClock {
  /** How long packets travel, as the sender last measured it. */
  delay = 0;
  paused = false;
  pace = 1;
  private started = false;
  /** It works in paced time, which is the receiver's, run at the sender's pace. */
  private readonly filter = new LagFilter();
  private readonly paced = new Instant();
  /** The pace is measured from one checkpoint to the next, and refined since it last changed. */
  private readonly checkpoint = new Instant();
  private readonly changed = new Instant();
  /** How many spans in a row have been off to one side, and by how much in all. */
  private offSpans = 0;
  private drift = 0;

  /** Any packet's time is better than none. */
  get stopped(): boolean {
    return !this.started || this.paused;
  }

  /** Returns the time that a packet which arrived at `now` would usually have. */
  arriving(now: number): number {
    return this.pacedTime(now) - this.filter.lag;
  }

  /** Takes in the newest packet's time and when it arrived. It says whether the estimate has started afresh. */
  observe(sent: number, now: number, period: number): boolean {
    if (!this.started) {
      this.started = true;
      this.paced.set(now, now);
      this.checkpoint.set(now, sent);
    }
    let afresh = this.paused;
    if (this.paused) {
      this.paused = false;
      this.checkpoint.set(now, sent);
      this.changed.set(now, sent);
      this.forgetDrift();
    } else if (now - this.checkpoint.now >= Math.max(SHORTEST_SPAN, 4 * period)) {
      afresh = this.measurePace(now, sent);
      this.checkpoint.set(now, sent);
    }
    if (afresh) this.filter.restart();
    this.filter.observe(sent, this.pacedTime(now));
    return afresh;
  }

  private pacedTime(now: number): number {
    return this.paced.other + scale(now - this.paced.now, this.pace);
  }

  /** Ends a span, and says whether the pace has changed. */
  private measurePace(now: number, sent: number): boolean {
    const { checkpoint } = this;
    const expected = scale(now - checkpoint.now, this.pace);
    const off = sent - checkpoint.other - expected;
    if (Math.abs(off) <= scale(expected, PACE_TOLERANCE)) {
      this.forgetDrift();
      if (this.pace !== 1) this.setPace(now, sent);
      return false;
    }
    if (off < 0 !== this.drift < 0) this.forgetDrift();
    this.offSpans++;
    this.drift += off;
    if (this.offSpans < 2 || Math.abs(this.drift) <= DRIFT_LIMIT) return false;
    this.forgetDrift();
    this.changed.set(checkpoint.now, checkpoint.other);
    this.setPace(now, sent);
    return true;
  }

  private forgetDrift(): void {
    this.offSpans = 0;
    this.drift = 0;
  }

  private setPace(now: number, sent: number): void {
    this.paced.set(now, this.pacedTime(now));
    this.pace = clamp((sent - this.changed.other) / (now - this.changed.now), SLOWEST_PACE, FASTEST_PACE);
    if (Math.abs(this.pace - 1) <= PACE_TOLERANCE) this.pace = 1;
  }
}
