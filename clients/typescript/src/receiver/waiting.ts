import { BitReader } from "../bits.js";

/** What became of a try to decode a body. */
export type Outcome = "applied" | "waits" | "too late";

/** A packet's body, and how it came. */
export class Body {
  seq = 0;
  readonly bits = new BitReader();
  /** The bits at the start that are not its own. */
  lead = 0;
  arrived = 0;
  /** It arrived, and followed all others that had; not so if it was rebuilt. */
  newest = false;
  /** The newest packet before it arrived. */
  after = 0;
  /** A base that it was found to lack. */
  needs: number | undefined = undefined;
}

/** Holds the bodies whose bases, or whose schema, have yet to come. */
export class WaitingRoom {
  /** By rising seq. */
  readonly bodies: Body[] = [];
  private readonly spare: Body[] = [];

  /** Returns a body with a copy of some bytes. Give it back with `add` or `release`. */
  newBody(now: number, seq: number, bytes: Uint8Array, from: number, to: number): Body {
    const body = this.spare.pop() ?? new Body();
    body.seq = seq;
    body.bits.load(bytes, from, to);
    body.lead = 0;
    body.arrived = now;
    body.newest = false;
    body.after = 0;
    body.needs = undefined;
    return body;
  }

  add(body: Body): void {
    const { bodies } = this;
    let at = bodies.length;
    while (at > 0 && bodies[at - 1].seq > body.seq) at--;
    if (at > 0 && bodies[at - 1].seq === body.seq) this.release(body);
    else bodies.splice(at, 0, body);
  }

  release(body: Body): void {
    this.spare.push(body);
  }
}
