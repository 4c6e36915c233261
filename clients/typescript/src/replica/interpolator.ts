import { Blend } from "../field/blend.js";
import type { Entity } from "../field/entity.js";
import { MAX_AGE, WINDOW } from "../field/history.js";
import type { Schema } from "../packet/schema.js";
import { SECOND } from "../time.js";
import type { View } from "../view.js";
import { HELD, PRESENT, type Slots, STARTS } from "./slots.js";
import { Cell, type Track } from "./track.js";

/** How many ticks back a speed or a spin may come from. */
const LOOK_BACK = 8;
/** The longest gap, in ticks, that a spin is followed across. */
const LONGEST_SPIN = 16;

/** Works out what slots show. */
export class Interpolator {
  private readonly blend: Blend;

  constructor(
    private readonly schema: Schema,
    private readonly slots: Slots,
  ) {
    this.blend = new Blend(schema.convention);
  }

  /** Sets an entity to what a slot shows, if anything. `reached` is the timeline's for the view. */
  draw(view: View, reached: number, slot: number, entity: Entity): boolean {
    const { slots } = this;
    const track = slots.tracks[slot];
    if (track === undefined) return false;
    const age = slots.newest(slot, HELD, reached);
    const place = slots.shownPlace(slot, track, age);
    if (place < 0) return false;
    this.blend.hold(track.row(place));
    if (age < WINDOW) {
      const next = slots.oldest(slot, HELD, 0, age);
      if (next < 0) this.extrapolate(view, slot, track, age);
      else if (this.joins(slot, age, next)) this.interpolate(view, slot, track, age, next);
    }
    this.drawBlend(track, place, entity);
    return true;
  }

  /** Sets an entity to a slot's newest state, exactly as that was sent, and returns its time. */
  drawNewest(slot: number, entity: Entity): number | undefined {
    const { slots } = this;
    const track = slots.tracks[slot];
    if (track === undefined) return undefined;
    const age = slots.newest(slot, HELD, 0);
    const place = slots.shownPlace(slot, track, age);
    if (place < 0) return undefined;
    this.blend.hold(track.row(place));
    this.drawBlend(track, place, entity);
    return age < WINDOW ? slots.line.time(age) : track.lingeringTime;
  }

  /** Says whether the entity went from one age to a newer one without a break. */
  private joins(slot: number, older: number, newer: number): boolean {
    const { slots } = this;
    return (
      slots.has(slot, older, PRESENT) && slots.has(slot, newer, PRESENT) && slots.oldest(slot, STARTS, newer, older) < 0
    );
  }

  private interpolate(view: View, slot: number, track: Track, age: number, next: number): void {
    const { line } = this.slots;
    this.blend.to = track.row(line.place(next));
    this.blend.share = (view.micros - line.time(age)) / (line.time(next) - line.time(age));
    const gap = age - next;
    if (gap >= 2 && gap <= LONGEST_SPIN) this.findSpin(slot, track, age, gap);
  }

  private extrapolate(view: View, slot: number, track: Track, age: number): void {
    const { line } = this.slots;
    const before = this.slots.newest(slot, HELD, age + 1);
    const beyond = Math.min(view.micros - line.time(age), this.schema.extrapolation);
    if (!this.joins(slot, before, age)) {
      // So that a rocket does not hang at the muzzle.
      this.blend.coast = beyond / SECOND;
      return;
    }
    if (before - age > LOOK_BACK) return;
    const interval = line.time(age) - line.time(before);
    // In a pause two ticks have one time, and nothing moves.
    if (interval <= 0) return;
    this.blend.from = track.row(line.place(before));
    this.blend.share = 1 + Math.min(beyond / interval, MAX_AGE);
  }

  /** Finds the last two ticks in a row, up to the age that a gap follows. */
  private findSpin(slot: number, track: Track, age: number, gap: number): void {
    const { slots } = this;
    for (let later = age; later < age + LOOK_BACK; later++) {
      if (!slots.has(slot, later, HELD) || !slots.has(slot, later + 1, HELD)) continue;
      if (this.joins(slot, later + 1, age) && slots.has(slot, later, PRESENT)) {
        const { spin } = this.blend;
        spin.ticks = gap;
        spin.earlier = track.row(slots.line.place(later + 1));
        spin.later = track.row(slots.line.place(later));
      }
      return;
    }
  }

  private drawBlend(track: Track, place: number, entity: Entity): void {
    const classIndex = track.get(place, Cell.Class);
    const layout = this.schema.layouts[classIndex];
    entity.id = track.id;
    entity.reset(classIndex, layout.values);
    this.blend.draw(layout, track.get(place, Cell.Owned) === 1, track.ring, entity);
  }
}
