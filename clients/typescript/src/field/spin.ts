// If ticks are missing between two rows, a fast spin may have gone the long way round.
import { type Arc, dot, followBy, load, negate } from "./quaternion.js";
import { difference } from "./turn.js";

/** A spin is taken to have been steady if it ends within a step over this of where that would put it. */
const TOLERANCE = 4;
/** The product of two rotations is the cosine of half the angle between them. */
const NEARLY_HALF_A_TURN = 0.125;

const step = new Float64Array(4);
const end = new Float64Array(4);

/** How an entity was turning before a gap. */
export class Spin {
  /** The length of the gap, or 0 if there is none to follow a spin across. */
  ticks = 0;
  /** Where two rows start that are one tick apart. */
  earlier = 0;
  later = 0;

  /** Returns an angle's change across the gap, given the change by the short way. */
  angleChange(change: number, ring: Int32Array, number: number, turn: number): number {
    const step = difference(ring[this.later + number], ring[this.earlier + number], turn);
    const miss = difference(change, step * this.ticks, turn);
    return TOLERANCE * Math.abs(miss) < Math.abs(step) ? step * this.ticks + miss : change;
  }

  /** Narrows an arc across the gap to the tick that its moment is in, if a steady spin went far. */
  narrow(arc: Arc, ring: Int32Array, number: number): void {
    load(step, ring, this.earlier + number);
    negate(step, 3);
    load(end, ring, this.later + number);
    followBy(step, end);
    if (step[3] < 0) negate(step, 4);

    let wentFar = false;
    end.set(arc.from);
    for (let tick = 0; tick < this.ticks; tick++) {
      followBy(end, step);
      wentFar ||= dot(end, arc.from) < NEARLY_HALF_A_TURN;
    }
    // One less a cosine grows as the square of the angle.
    const steady = TOLERANCE * TOLERANCE * (1 - Math.abs(dot(end, arc.to))) < 1 - step[3];
    if (!wentFar || !steady) return;

    const ticks = arc.share * this.ticks;
    const passed = Math.trunc(ticks);
    arc.share = ticks - passed;
    for (let tick = 0; tick < passed; tick++) followBy(arc.from, step);
    if (passed === this.ticks - 1) return;
    arc.to.set(arc.from);
    followBy(arc.to, step);
  }
}
