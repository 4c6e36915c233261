import { MILLISECOND, NANOSECONDS, SECOND } from "../time.js";

/** Frames and schedulers cause this much jitter on any link. */
const LEAST_OUTLIER = 6 * MILLISECOND;
/** So many outliers that agree are a lasting step. */
const STEP_OUTLIERS = 3;
/** Over which jitter is averaged and drift is followed. */
const MEMORY = 2 * SECOND;
/** A packet this early or late means that a clock has paused. */
const JUMP = 300 * MILLISECOND;

/** Estimates how late packets come. It averages jitter, ignores a spike and follows a step. */
export class LagFilter {
  /** A packet's arrival less its time. */
  lag = 0;
  private updated = 0;
  private deviationNanos = 0;
  private samples = 0;
  private outlier = 0;
  private outliers = 0;

  /** Takes in the newest packet's time and when it arrived. */
  observe(sent: number, now: number): void {
    const sample = now - sent;
    const miss = sample - this.lag;
    const missNanos = Math.abs(miss) * NANOSECONDS;
    const boundNanos = LEAST_OUTLIER * NANOSECONDS + 4 * this.deviationNanos;
    const elapsed = Math.max(now - this.updated, 0);
    this.updated = now;

    const firstWasHeldUp = this.samples === 1 && miss < 0 && missNanos > boundNanos;
    if (this.samples === 0 || firstWasHeldUp || Math.abs(miss) > JUMP) {
      this.reset(sample);
    } else if (missNanos <= boundNanos) {
      this.outliers = 0;
      this.lag += Math.floor(Math.max(1 / ++this.samples, elapsed / (elapsed + MEMORY)) * miss + 0.5);
      this.deviationNanos += Math.trunc((missNanos - this.deviationNanos) / 16);
    } else if (this.outliers === 0 || Math.abs(sample - this.outlier) * NANOSECONDS > boundNanos) {
      this.outlier = sample;
      this.outliers = 1;
      this.deviationNanos += Math.trunc((Math.min(missNanos, 2 * boundNanos) - this.deviationNanos) / 16);
    } else if (++this.outliers === STEP_OUTLIERS) {
      this.reset(sample);
    }
  }

  /** Forgets the packets so far. */
  restart(): void {
    this.samples = 0;
  }

  private reset(lag: number): void {
    this.lag = lag;
    this.samples = 1;
    this.deviationNanos = this.outliers = 0;
  }
}
