import { ByteBuffer } from "../buffer.js";
import type { Envelope } from "../packet/envelope.js";
import { HORIZON, MAX_SPAN, PARTS, SPANS, times, weight } from "./code.js";
import { factor, type Packets, solve } from "./solver.js";

/** It is far more than the horizon, as packets overtake each other. */
const KEPT = 256;

/** A packet's parity, and then its body if that is protected. */
class Stored extends ByteBuffer {
  /** No packet has this one. */
  seq = -Infinity;
  code = 0;
  bodyAt = 0;
}

/** Keeps a receiver's last packets, and rebuilds lost ones. */
export class ParityDecoder implements Packets {
  private readonly packets = Array.from({ length: KEPT }, () => new Stored());
  private newest = 0;
  private readonly rest = new ByteBuffer();

  /** A body that is rebuilt may have zeros added at its end, and is valid during the call. */
  constructor(private readonly onRebuilt: (now: number, seq: number, body: ByteBuffer) => void) {}

  has(seq: number): boolean {
    return this.at(seq).seq === seq;
  }

  code(seq: number): number {
    return this.has(seq) ? this.at(seq).code : 0;
  }

  add(now: number, seq: number, envelope: Envelope): void {
    this.newest = Math.max(this.newest, seq);
    if (seq <= this.newest - KEPT + MAX_SPAN + HORIZON) return;
    const { bytes, code, parityAt, bodyAt, bodyEnd, isProtected } = envelope;
    this.claim(seq, code, bodyAt - parityAt).assign(bytes, parityAt, isProtected ? bodyEnd : bodyAt);
    this.repair(now, seq);
  }

  private at(seq: number): Stored {
    return this.packets[seq & (KEPT - 1)];
  }

  private claim(seq: number, code: number, paritySize: number): Stored {
    const stored = this.at(seq);
    stored.seq = seq;
    stored.code = code;
    stored.bodyAt = paritySize;
    stored.length = 0;
    return stored;
  }

  /** Rebuilds all that can be, now that one more packet is there. */
  private repair(now: number, added: number): void {
    const end = Math.min(added + MAX_SPAN, this.newest);
    for (let seq = Math.max(added - HORIZON, this.newest - KEPT + 1); seq < end; seq++) {
      const parts = this.has(seq) ? 0 : solve(this, seq);
      if (parts === 0) continue;
      const body = this.rebuild(seq, parts);
      if (body.length > 0) this.onRebuilt(now, seq, body);
      this.repair(now, seq);
    }
  }

  /** The body is left empty if all its bytes are zero, as an unprotected packet's are. */
  private rebuild(lost: number, parts: number): Stored {
    const body = this.claim(lost, 0, 0);
    for (let i = 0; i < HORIZON; i++) {
      if (PARTS[this.code(lost + 1 + i)] !== parts) continue;
      const rest = this.withoutKnown(lost + 1 + i, lost);
      body.extend(rest.length * parts);
      for (let part = 0; part < parts; part++) {
        const scale = factor(part, i);
        for (let at = 0; at < rest.length; at++) body.bytes[at * parts + part] ^= times(scale, rest.bytes[at]);
      }
    }
    let zeros = 0;
    while (zeros < body.length && body.bytes[zeros] === 0) zeros++;
    if (zeros === body.length) body.length = 0;
    return body;
  }

  /** Returns a packet's parity, less the bodies that are known. */
  private withoutKnown(carrier: number, lost: number): ByteBuffer {
    const { rest } = this;
    const { bytes, bodyAt, code } = this.at(carrier);
    rest.assign(bytes, 0, bodyAt);
    for (let back = 1; back <= SPANS[code]; back++) {
      if (carrier - back === lost || !this.has(carrier - back)) continue;
      const known = this.at(carrier - back);
      for (let part = 0; part < PARTS[code]; part++) {
        const scale = weight(back, part);
        for (let i = 0, at = known.bodyAt + part; at < known.length && i < rest.length; i++, at += PARTS[code]) {
          rest.bytes[i] ^= times(scale, known.bytes[at]);
        }
      }
    }
    return rest;
  }
}
