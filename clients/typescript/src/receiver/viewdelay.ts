import { clamp, MILLISECOND, scale, SECOND } from "../time.js";

const MAX_LEVEL = 40;
const MARGIN = 5 * MILLISECOND;
const NEED_MEMORY = 5 * SECOND;
/** How fast the delay comes down. The view can run that much fast without a jump. */
const FALL_RATE = 0.12;
/** A level is covered for some of its usual gaps, and at least for a while. */
const GAPS_COVERED = 8;
const SHORTEST_COVER = 2 * SECOND;
/** One that has not come for this many periods is taken to be new, with a gap of some periods, or more. */
const FORGET_PERIODS = 300;
const FIRST_GAP_PERIODS = 16;
const SHORTEST_FIRST_GAP = 700 * MILLISECOND;

/** The game's settings, in microseconds. 0 leaves one out. */
export interface DelayLimits {
  readonly fixed: number;
  readonly most: number;
}

class Level {
  /** About the most that it has needed lately, and when that was last updated. */
  need = 0;
  measured = 0;
  /** When it, or a higher one, last came, and the usual time between those; 0 if there has been none. */
  private seen = 0;
  private gap = 0;

  isCovered(now: number): boolean {
    return now - this.seen <= Math.max(GAPS_COVERED * this.gap, SHORTEST_COVER);
  }

  came(now: number, period: number): void {
    const since = Math.max(now - this.seen, 0);
    const isNew = this.gap === 0 || since > FORGET_PERIODS * period;
    this.seen = now;
    if (isNew) this.gap = Math.max(FIRST_GAP_PERIODS * period, SHORTEST_FIRST_GAP);
    else this.gap = Math.max(this.gap + scale(since - this.gap, 0.25), 1);
  }

  measure(now: number, need: number, afresh: boolean): void {
    const since = Math.max(now - this.measured, 0);
    this.measured = now;
    if (afresh || need > this.need) this.need = need;
    else this.need -= scale(this.need - need, since / (since + NEED_MEMORY));
  }
}

/**
 * Adapts how far the view runs behind the packets that are arriving.
 *
 * Each new tick needs some delay, if the view is not to pass the tick before while it waits. Needs are sorted into
 * levels of whole periods: level 1 is no loss, level 2 one lost packet, and so on. A level is covered for as long as it
 * keeps coming about as often as it has. So rare losses stay covered, while the delay falls soon after a bad spell.
 */
export class ViewDelay {
  private value = 0;
  private updated = 0;
  private readonly levels = Array.from({ length: MAX_LEVEL + 1 }, () => new Level());
  /** The highest level that is covered, and when that was last raised. */
  private top = 1;
  private raised = 0;

  constructor(
    private readonly period: number,
    private readonly limits: DelayLimits,
  ) {}

  get inUse(): number {
    const { fixed, most } = this.limits;
    if (fixed > 0) return fixed;
    return most > 0 ? Math.min(this.value, most) : this.value;
  }

  start(now: number): void {
    this.value = this.period + MARGIN;
    this.updated = now;
    this.raised = now - this.period;
    this.levels[1].measure(now, this.value, true);
  }

  /** Takes in the delay that would just have covered the wait for a packet that arrived at `now`. */
  observe(now: number, need: number): void {
    const { period, levels } = this;
    // The delay rises by at most a level in half a period, so that one outage does not set it.
    const highest = now - this.raised >= period / 2 ? Math.min(this.top + 1, MAX_LEVEL) : this.top;
    const wanted = Math.floor((need + period / 2) / period);
    const level = clamp(wanted, 1, highest);
    const granted = wanted > highest ? Math.min(need, highest * period) : need;
    for (let i = 2; i <= level; i++) levels[i].came(now, period);
    levels[level].measure(now, granted + MARGIN, level > this.top);
    if (level > this.top) {
      this.top = level;
      this.raised = now;
    }
    for (let i = 2; i <= this.top; i++) if (!levels[i].isCovered(now)) this.top = i - 1;
    const fall = scale(Math.max(now - this.updated, 0), FALL_RATE);
    this.value = Math.max(levels[this.top].need, this.value - fall);
    this.updated = now;
  }
}
