import { Blend } from "./field/blend.js";
import type { Entity } from "./field/entity.js";
import { MAX_AGE, WINDOW } from "./field/history.js";
import type { Schema } from "./schema.js";
import { Mark, type Slots } from "./slots.js";
import type { View } from "./view.js";

/** Works out what slots show in a view. */
export class Interpolator {
  private readonly blend = new Blend();

  constructor(
    private readonly schema: Schema,
    private readonly slots: Slots,
  ) {}

  /** Sets an entity to what a slot shows, if anything. `reached` is the age of the newest tick at or before the view. */
  draw(view: View, reached: number, slot: number, entity: Entity): boolean {
    const { slots, blend, schema } = this;
    const track = slots.tracks[slot];
    if (track === undefined) return false;
    const age = slots.held(slot, reached);
    if (age === WINDOW && track.lingers) {
      blend.from = blend.to = track.lastPlace;
      blend.share = 0;
    } else if (slots.has(slot, age, Mark.Present)) {
      this.chooseTicks(view, reached, slot, age);
    } else {
      return false;
    }

    const classIndex = slots.marks[slot * WINDOW + blend.to] >> Mark.ClassShift;
    const layout = schema.layouts[classIndex];
    entity.id = track.id;
    entity.reset(classIndex, layout.values);
    blend.draw(layout, track.ring, schema.stride, entity);
    return true;
  }

  private chooseTicks(view: View, reached: number, slot: number, age: number): void {
    const { slots, blend } = this;
    const { times } = slots;
    const place = slots.place(age);
    const since = view.micros - times[place];
    blend.from = blend.to = place;
    blend.share = 0;

    let next = reached - 1;
    while (next >= 0 && !slots.has(slot, next, Mark.Held)) next--;
    if (next < 0) {
      const before = slots.held(slot, age + 1);
      if (!this.joins(slot, before, age)) return;
      blend.from = slots.place(before);
      blend.share = 1 + Math.min(since, this.schema.extrapolation) / (times[place] - times[blend.from]);
    } else if (this.joins(slot, age, next)) {
      blend.to = slots.place(next);
      blend.share = since / (times[blend.to] - times[place]);
    }
    // Two ticks at one time, which no sender writes.
    if (!(blend.share >= 0 && blend.share <= MAX_AGE)) blend.share = 1;
  }

  /** Says whether the entity moved from one age to a newer one without a break. */
  private joins(slot: number, older: number, newer: number): boolean {
    for (let age = newer; age < older; age++) if (this.slots.has(slot, age, Mark.Starts)) return false;
    return this.slots.has(slot, older, Mark.Present) && this.slots.has(slot, newer, Mark.Present);
  }
}
