import type { EntityEvent, ViewEvent } from "../event.js";
import { WINDOW } from "../field/history.js";
import { HELD, PRESENT, type Slots, UNREAD } from "../replica/slots.js";
import { Cell, type Track } from "../replica/track.js";
import { MILLISECOND } from "../time.js";
import type { View } from "../view.js";
import type { Streams } from "./streams.js";

const NONE: readonly ViewEvent[] = Object.freeze([]);

/** Finds how the world differs from what the game was last told. */
export class Events {
  /** The messages of a view come between these two lists, so that their entities are there to use. */
  private readonly first: ViewEvent[] = [];
  private readonly last: ViewEvent[] = [];
  /** Of the last view that showed a world. */
  private viewTime = 0;

  /** Notes that a slot has lost its entity. If that was shown, it goes before anything else appears. */
  evict({ id, told }: Track): void {
    if (told.shown) this.first.push({ kind: "went", time: this.viewTime / MILLISECOND, id, class: told.class });
  }

  /** Returns what has happened since the last call, up to a view. */
  take(view: View, slots: Slots | undefined, streams: Streams): readonly ViewEvent[] {
    const { first, last } = this;
    if (view.micros !== -Infinity) this.viewTime = view.micros;
    if (slots !== undefined) this.find(view, slots);
    streams.readMessages(view, first);
    if (first.length + last.length === 0) return NONE;
    return first.splice(0).concat(last.splice(0));
  }

  private find(view: View, slots: Slots): void {
    const reached = slots.line.reached(view);
    for (let slot = 0; slot < slots.tracks.length; slot++) {
      const track = slots.tracks[slot];
      if (track === undefined) continue;
      if (view.micros !== -Infinity) this.compare(slots, slot, track, reached);
      else if (track.told.shown) this.last.push(this.goes(slots, slot, track, WINDOW));
    }
  }

  private compare(slots: Slots, slot: number, track: Track, reached: number): void {
    const { line } = slots;
    const { told } = track;
    const unreadEnd = Math.min(((line.tick - track.unreadFrom) | 0) + 1, WINDOW);
    // A packet that came late may be from before the entity went.
    const newsEnd = told.went ? Math.min((line.tick - told.wentTick) >>> 0, unreadEnd) : unreadEnd;
    const heldAge = slots.newest(slot, HELD, reached);
    const place = slots.shownPlace(slot, track, heldAge);

    if (told.shown && place < 0) {
      this.last.push(this.goes(slots, slot, track, reached));
    } else if (told.shown) {
      if (track.get(place, Cell.Class) !== told.class) {
        this.first.push(this.goes(slots, slot, track, reached), this.appears(slots, track, place, heldAge));
      }
    } else if (place >= 0) {
      const born = slots.oldest(slot, UNREAD, reached, Math.min(newsEnd, lastEmptyAge(slots, slot, reached)));
      this.first.push(this.appears(slots, track, place, born));
    } else {
      // It may have come and gone between two calls.
      const born = slots.oldest(slot, UNREAD, reached, newsEnd);
      if (born >= 0) {
        this.first.push(this.appears(slots, track, line.place(born), born));
        this.last.push(this.goes(slots, slot, track, reached));
      }
    }
    slots.unmark(slot, UNREAD, reached, unreadEnd);
    if (reached < unreadEnd) track.unreadFrom = (line.tick - reached + 1) | 0;
  }

  private appears(slots: Slots, track: Track, place: number, age: number): EntityEvent {
    const { id, told } = track;
    told.shown = true;
    told.class = track.get(place, Cell.Class);
    return { kind: "appeared", time: this.timeOf(slots, age), id, class: told.class };
  }

  /** Dates the event by the first tick without the entity. */
  private goes(slots: Slots, slot: number, { id, told }: Track, reached: number): EntityEvent {
    const age = slots.oldest(slot, HELD, reached, slots.newest(slot, PRESENT, reached));
    told.shown = false;
    told.went = true;
    told.wentTick = (slots.line.tick - slots.newest(slot, HELD, reached)) | 0;
    return { kind: "went", time: this.timeOf(slots, age), id, class: told.class };
  }

  /** Returns the milliseconds of a tick, or of the view if that is outside the window. */
  private timeOf({ line }: Slots, age: number): number {
    return (age >= 0 && age < WINDOW ? line.time(age) : this.viewTime) / MILLISECOND;
  }
}

/** Returns the least age from this one on at which a slot is known to be empty, or WINDOW. */
function lastEmptyAge(slots: Slots, slot: number, from: number): number {
  let age = from;
  while (age < WINDOW && (slots.at(slot, age) & (HELD | PRESENT)) !== HELD) age++;
  return age;
}
