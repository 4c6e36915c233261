import type { Entity, Quaternion, Vec } from "./entity.js";
import type { Layout, Span } from "./layout.js";
import { slerp } from "./slerp.js";
import { difference } from "./turn.js";

/** Draws the state between two rows, to the same bits as the sender's rewind. */
export class Blend {
  /** The places of the two rows in a ring. */
  from = 0;
  to = 0;
  /** The share of the way; above 1 it extrapolates. As an argument, engines would box it for every entity. */
  share = 0;
  private readonly drawn = new Float64Array(4);

  draw(layout: Layout, ring: Int32Array, stride: number, entity: Entity): void {
    for (let i = 0; i < layout.spans.length; i++) {
      const span = layout.spans[i];
      const from = this.from * stride + span.first;
      const to = this.to * stride + span.first;
      switch (span.kind) {
        case "vector":
        case "scalar":
          this.drawAxes(span, ring, from, to);
          break;
        case "angle":
          this.drawAngle(span, ring[from], ring[to]);
          break;
        case "rotation":
          slerp(this.drawn, ring, from, to, this);
          break;
        case "discrete":
          this.drawn[0] = ring[this.share < 1 ? from : to];
      }
      this.store(span, entity);
    }
  }

  private drawAxes(span: Span, ring: Int32Array, from: number, to: number): void {
    const drawn = this.drawn;
    drawn[2] = 0;
    for (let i = 0; i < span.end - span.first; i++) {
      drawn[i] = (ring[from + i] + (ring[to + i] - ring[from + i]) * this.share) * span.unit;
    }
  }

  private drawAngle({ turn, unit }: Span, from: number, to: number): void {
    if (from === turn || to === turn) from = to = this.share < 1 ? from : to;
    const steps = from + difference(to, from, turn) * this.share;
    this.drawn[0] = (steps - turn * Math.floor(steps / turn + 0.5)) * unit;
    if (from === turn) this.drawn[0] = NaN;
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
        for (let i = span.kind === "vector" ? 2 : span.end - span.first - 1; i >= 0; i--) {
          entity.values[span.value + i] = drawn[i];
        }
    }
  }

  private storeVec(vec: Vec | Quaternion): void {
    vec.x = this.drawn[0];
    vec.y = this.drawn[1];
    vec.z = this.drawn[2];
  }
}
