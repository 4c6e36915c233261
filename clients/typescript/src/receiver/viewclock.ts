import type { Schema } from "../packet/schema.js";
import { clamp, MILLISECOND, scale } from "../time.js";
import type { SenderClock } from "./senderclock.js";
import type { ViewDelay } from "./viewdelay.js";

/** Over the sender's pace. */
const SLOWEST_RATE = 0.5;
const FASTEST_RATE = 1.15;

/** Gives the view time. Between packets it runs at a steady rate, so reading it changes nothing, and it never goes back. */
export class ViewClock {
  started = false;
  /** The view is ahead for a known reason, such as a pause. It then stands still until its delay is made up. */
  waiting = false;
  /** The view time when it was last set, and where it stops. */
  private view = 0;
  private end = 0;
  /** When it starts to run, on the receiver's clock. */
  private from = 0;
  private rate = 0;

  constructor(
    private readonly schema: Schema,
    readonly delay: ViewDelay,
  ) {}

  time(now: number): number {
    return this.view + Math.min(scale(Math.max(now - this.from, 0), this.rate), this.end - this.view);
  }

  /** Moves the view on to a time, if it is not yet there. */
  skipTo(now: number, time: number): void {
    this.view = Math.max(this.time(now), time);
    this.end = this.view;
    this.waiting = true;
  }

  /** Lets the view run on to the time of a pause, and stop there. */
  runTo(now: number, time: number): void {
    this.view = this.time(now);
    this.end = Math.max(time, this.view);
    this.from = now;
    this.rate = 1;
  }

  /** Heads for a delay behind the time of the packets that are arriving, and stops a little past the newest. */
  steer(now: number, sender: SenderClock, newest: number): void {
    const { period, extrapolation } = this.schema;
    if (!this.started) this.delay.start(now);
    const target = sender.arriving(now) - this.delay.inUse;
    // A difference is made up over this long.
    const horizon = Math.max(4 * period, 500 * MILLISECOND);
    this.view = this.time(now);
    if (!this.started || target - this.view > horizon / 2) this.view = target;
    this.started = true;
    this.end = Math.max(newest + extrapolation, this.view);
    this.waiting &&= this.view > target;
    if (this.waiting) {
      this.from = now + scale(this.view - target, 1 / sender.pace);
      this.rate = sender.pace;
    } else {
      this.from = now;
      this.rate = sender.pace * clamp(1 + (target - this.view) / horizon, SLOWEST_RATE, FASTEST_RATE);
    }
  }
}
