import type { Schema } from "./schema.js";
import { MILLISECOND, NANOSECONDS } from "./time.js";

const DELAY_MARGIN = 5 * MILLISECOND;
/** Over how many ticks the delay falls back, so that it still covers the next loss at one in a hundred. */
const DELAY_MEMORY = 1000;
const MAX_DELAY_TICKS = 40;

/** Gives the view time. Between packets it runs at a steady rate, so it never goes back. */
export class ViewClock {
  started = false;
  /** Behind the packets that are arriving. */
  private delayNanos = 0;
  private raisedAt = 0;
  /** The view time when it was last set, when that was, and where it stops. */
  private view = 0;
  private setAt = 0;
  private end = 0;
  private rate = 0;

  /** A fixed delay of 0 adapts. */
  constructor(
    private readonly fixed: number,
    private readonly schema: Schema,
  ) {}

  time(now: number): number {
    return Math.min(this.view + Math.trunc(Math.max(now - this.setAt, 0) * this.rate), this.end);
  }

  /** Takes in the wait for a packet. The delay rises by at most a period, so that one outage does not set it. */
  adapt(now: number, waited: number, newTick: boolean): void {
    const { period } = this.schema;
    const need = (waited + DELAY_MARGIN) * NANOSECONDS;
    if (need > this.delayNanos && now - this.raisedAt >= period / 2) {
      this.delayNanos = Math.min(need, this.delayNanos + period * NANOSECONDS);
      this.raisedAt = now;
    } else if (need < this.delayNanos && newTick) {
      this.delayNanos -= Math.trunc((this.delayNanos - need) / DELAY_MEMORY);
    }
  }

  /** Heads for a delay behind the time of the packets that are arriving, and stops a little past the newest. */
  steer(now: number, arriving: number, newest: number): void {
    const { period, extrapolation } = this.schema;
    if (!this.started) {
      this.delayNanos = (period + DELAY_MARGIN) * NANOSECONDS;
      this.raisedAt = now - period;
    }
    this.delayNanos = Math.min(this.fixed * NANOSECONDS || this.delayNanos, MAX_DELAY_TICKS * period * NANOSECONDS);
    const target = Math.trunc(arriving - this.delayNanos / NANOSECONDS);
    const horizon = Math.max(4 * period, 500 * MILLISECOND);
    this.view = this.time(now);
    if (!this.started || target - this.view > horizon / 2) this.view = target;
    this.started = true;
    this.setAt = now;
    this.end = Math.max(newest + extrapolation, this.view);
    this.rate = Math.min(Math.max(1 + (target - this.view) / horizon, 0.5), 1.1);
  }
}
