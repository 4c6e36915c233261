import { Recent } from "../connection/recent.js";
import { WINDOW } from "../field/history.js";
import { packRuns } from "../packet/ack.js";
import type { Schema } from "../packet/schema.js";
import { Interpolator } from "../replica/interpolator.js";
import type { View } from "../view.js";
import { Decoder } from "./decoder.js";
import type { Row } from "./entries.js";
import type { Events } from "./events.js";
import { PacketLog } from "./log.js";
import type { Models } from "./models.js";
import { SenderClock } from "./senderclock.js";
import { ViewClock } from "./viewclock.js";
import { type DelayLimits, ViewDelay } from "./viewdelay.js";
import type { Body, Outcome } from "./waiting.js";
import { World } from "./world.js";

/** What lasts when a connection starts again. */
export interface Lasting {
  readonly limits: DelayLimits;
  readonly models: Models;
  readonly events: Events;
  readonly onDecoded: ((micros: number, rows: Row[]) => void) | undefined;
  stalls: number;
}

/** Decodes bodies into a world, and keeps the clocks by which that is drawn. */
export class Playback {
  readonly world: World;
  readonly interpolator: Interpolator;
  readonly log = new PacketLog();
  readonly senderClock = new SenderClock();
  overDelta = 0;
  private readonly decoder: Decoder;
  private readonly viewClock: ViewClock;
  private readonly decoded = new Recent(0);
  /** That set, as a view gives it. */
  private readonly decodedRuns = new Uint8Array(8);
  /** When a body was last decoded. */
  private heardAt = 0;

  constructor(
    private readonly schema: Schema,
    private readonly lasting: Lasting,
  ) {
    this.world = new World(schema.stride, lasting.events);
    this.interpolator = new Interpolator(schema, this.world.slots);
    this.decoder = new Decoder(schema, this.world.slots, lasting.models, this.log);
    this.viewClock = new ViewClock(schema, new ViewDelay(schema.period, lasting.limits));
  }

  /** Applies a body that has not been decoded yet, if it can. It throws if the body makes no sense. */
  apply(now: number, body: Body): Outcome {
    const outcome = this.decoder.decode(body);
    if (outcome === "applied") this.commit(now, body);
    return outcome;
  }

  /** Sets a view, unless there is nothing to show. */
  setView(now: number, view: View): boolean {
    if (!this.viewClock.started || now - this.heardAt > this.schema.timeout) return false;
    view.micros = this.viewClock.time(now);
    view.newest = this.decoded.newest & 0xffff;
    view.arrived.set(this.decodedRuns);
    return true;
  }

  /** Returns the estimate of the sender's clock. */
  senderTime(now: number): number {
    const { senderClock } = this;
    return senderClock.paused ? this.world.slots.line.time(0) : senderClock.arriving(now) + senderClock.delay;
  }

  /** Says whether a view time is past the newest snapshot of a world that goes on. */
  isStalled(time: number): boolean {
    const { line } = this.world.slots;
    return time > line.time(0) && !line.isPaused();
  }

  private commit(now: number, body: Body): void {
    const { decoder, world, viewClock } = this;
    const { header, bases } = decoder;
    const { line } = world.slots;
    const timedOut = viewClock.started && now - this.heardAt > this.schema.timeout;
    if (bases.ahead > 0 && viewClock.started && this.isStalled(viewClock.time(now))) this.lasting.stalls++;
    world.store(decoder, body.seq);
    if (timedOut) world.stopLingering(); // the rows that have just left the window too
    this.log.add(body.seq, header, decoder.outline.all, line.tick);
    this.decoded.add(body.seq);
    packRuns(this.decodedRuns, this.decoded);
    this.heardAt = now;
    if (header.overDelta > 0) this.overDelta = header.overDelta;
    if (header.delay >= 0) this.senderClock.delay = header.delay;
    // The world before a gap is not drawn again.
    if (viewClock.started && (timedOut || bases.ahead >= WINDOW)) viewClock.skipTo(now, line.time(0));
    this.setClocks(now, body);
    this.lasting.onDecoded?.(header.time, decoder.entries.rows());
  }

  /**
   * Both clocks go by when packets arrived, and not by when they could be decoded. So the view delay covers the usual
   * loss, and a repair that takes longer is bridged by extrapolation.
   */
  private setClocks(now: number, body: Body): void {
    const { senderClock, viewClock } = this;
    const { header, bases } = this.decoder;
    const { line } = this.world.slots;
    if (line.isPaused()) {
      senderClock.paused = true;
      viewClock.runTo(now, line.time(0));
      return;
    }
    if (senderClock.stopped || (body.newest && bases.ahead > 0)) {
      if (senderClock.observe(header.time, body.arrived, this.schema.period)) viewClock.waiting = true;
      const after = this.log.find(body.after);
      if (body.newest && after !== undefined && after.time < header.time && viewClock.started) {
        viewClock.delay.observe(body.arrived, senderClock.arriving(body.arrived) - after.time);
      }
    }
    viewClock.steer(now, senderClock, line.time(0));
  }
}
