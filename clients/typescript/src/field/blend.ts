import { type Convention, facingToEngine, rotationToEngine, vectorToEngine } from "./axes.js";
import type { Entity, Quaternion, Vec } from "./entity.js";
import type { Layout, Span } from "./layout.js";
import { Arc, load } from "./quaternion.js";
import { Spin } from "./spin.js";
import { difference } from "./turn.js";

/** Draws the state between two rows, to the same bits as the sender's rewind. */
export class Blend {
  /** Where the two rows start in a ring. */
  from = 0;
  to = 0;
  /**
   * The share of the way. Above 1 only the position carries on, as all else could leave its range or turn back.
   * As an argument, engines would box it for every entity.
   */
  share = 0;
  /** The seconds for which the position carries on at the velocity, if the class has both. */
  coast = 0;
  readonly spin = new Spin();
  private readonly arc = new Arc();
  private readonly drawn = new Float64Array(4);

  constructor(private readonly convention: Convention | undefined) {}

  /** Makes it one row, exactly as that was sent. */
  hold(row: number): void {
    this.from = this.to = row;
    this.share = 0;
    this.coast = 0;
    this.spin.ticks = 0;
  }

  draw({ spans, ownerSpans, coasts }: Layout, owned: boolean, ring: Int32Array, entity: Entity): void {
    for (let i = 0; i < spans.length; i++) this.drawSpan(spans[i], ring, entity);
    if (coasts && this.coast > 0) this.carryOn(entity);
    for (let i = 0; i < ownerSpans.length; i++) {
      const span = ownerSpans[i];
      if (owned) this.drawSpan(span, ring, entity);
      else if (span.member === "values") entity.values.fill(NaN, span.value, span.value + span.values);
    }
  }

  /** An engine's axes only swap and negate ours, so this gives the same bits in either. */
  private carryOn({ pos, vel }: Entity): void {
    pos.x += vel.x * this.coast;
    pos.y += vel.y * this.coast;
    pos.z += vel.z * this.coast;
  }

  private drawSpan(span: Span, ring: Int32Array, entity: Entity): void {
    const { drawn, convention } = this;
    switch (span.kind) {
      case "vector":
        this.drawNumbers(span, ring);
        if (convention) vectorToEngine(convention, drawn);
        break;
      case "scalar":
        this.drawNumbers(span, ring);
        break;
      case "angle":
        this.drawAngle(span, ring);
        if (convention && span.member === "facing") facingToEngine(convention, drawn);
        break;
      case "rotation":
        this.drawRotation(span, ring);
        if (convention) rotationToEngine(convention, drawn);
        break;
      case "discrete":
        drawn[0] = ring[(this.share < 1 ? this.from : this.to) + span.first];
    }
    this.store(span, entity);
  }

  private drawNumbers({ first, end, unit, member }: Span, ring: Int32Array): void {
    const { drawn, from, to } = this;
    const share = member === "pos" ? this.share : Math.min(this.share, 1);
    drawn[2] = 0;
    for (let i = first; i < end; i++)
      drawn[i - first] = (ring[from + i] + (ring[to + i] - ring[from + i]) * share) * unit;
  }

  /** An angle that was never known is the turn itself. */
  private drawAngle({ first, turn, unit }: Span, ring: Int32Array): void {
    const share = Math.min(this.share, 1);
    let from = ring[this.from + first];
    let to = ring[this.to + first];
    if (from === turn || to === turn) from = to = share < 1 ? from : to;
    let change = difference(to, from, turn);
    if (this.spin.ticks > 0) change = this.spin.angleChange(change, ring, first, turn);
    const steps = from + change * share;
    this.drawn[0] = (steps - turn * Math.floor(steps / turn + 0.5)) * unit;
    if (from === turn) this.drawn[0] = NaN;
  }

  private drawRotation({ first }: Span, ring: Int32Array): void {
    const { arc, spin } = this;
    load(arc.from, ring, this.from + first);
    load(arc.to, ring, this.to + first);
    arc.share = Math.min(this.share, 1);
    if (spin.ticks > 0 && arc.share < 1) spin.narrow(arc, ring, first);
    arc.slerp(this.drawn);
  }

  private store(span: Span, entity: Entity): void {
    const drawn = this.drawn;
    switch (span.member) {
      case "pos":
        this.storeVec(entity.pos);
        break;
      case "vel":
        this.storeVec(entity.vel);
        break;
      case "facing":
        entity.facing = drawn[0];
        break;
      case "rotation":
        this.storeVec(entity.rotation);
        entity.rotation.w = drawn[3];
        break;
      default:
        for (let i = 0; i < span.values; i++) entity.values[span.value + i] = drawn[i];
    }
  }

  private storeVec(vec: Vec | Quaternion): void {
    vec.x = this.drawn[0];
    vec.y = this.drawn[1];
    vec.z = this.drawn[2];
  }
}
