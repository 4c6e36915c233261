import { type BitReader, unwrap } from "./bits.js";
import type { Inbound, Standing } from "./connection/inbound.js";
import { Decoder } from "./decoder.js";
import { checkFit, type Model } from "./entropy/parse.js";
import { WINDOW } from "./field/history.js";
import { type Header, TICK_BITS } from "./header.js";
import { Interpolator } from "./interpolator.js";
import type { Schema } from "./schema.js";
import type { Slots } from "./slots.js";
import { ViewClock } from "./viewclock.js";

/** The snapshots of one connection and one schema. */
export class Stream {
  readonly decoder: Decoder;
  readonly slots: Slots;
  readonly interpolator: Interpolator;
  readonly clock: ViewClock;
  heardAt = 0;
  stalls = 0;
  overDelta = 0;
  private fitted: Model | undefined;

  constructor(
    readonly schema: Schema,
    reader: BitReader,
    viewDelay: number,
  ) {
    this.decoder = new Decoder(schema, reader);
    this.slots = this.decoder.slots;
    this.interpolator = new Interpolator(schema, this.slots);
    this.clock = new ViewClock(viewDelay, schema);
  }

  /** Refuses a model that cannot decode the schema's classes. */
  checkFit(model: Model): void {
    if (model !== this.fitted) checkFit(model, this.schema.layouts);
    this.fitted = model;
  }

  apply(now: number, connection: Inbound, header: Header, standing: Standing, model: Model | undefined): void {
    const { decoder, slots, clock } = this;
    if (!header.hello) header.tick = unwrap(header.tick, slots.tick, TICK_BITS) | 0;
    const ahead = clock.started ? Math.min((header.tick - slots.tick) | 0, WINDOW) : WINDOW;
    if (!decoder.coverage.findBases(header, ahead)) return;
    decoder.decode(header, model);

    connection.accept(now, header, standing);
    decoder.coverage.add(header);
    this.heardAt = now;
    this.overDelta = header.overDelta || this.overDelta;
    if (ahead > 0) {
      if (clock.started && clock.time(now) > slots.time(0)) this.stalls++;
      slots.advance(header.tick, ahead);
    }
    const waited = decoder.commit(header, Math.max(-ahead, 0));
    const arriving = now - connection.clock.lag;
    if (waited > 0 && clock.started) clock.adapt(now, arriving - slots.time(waited), ahead > 0);
    clock.steer(now, arriving, slots.time(0));
  }
}
