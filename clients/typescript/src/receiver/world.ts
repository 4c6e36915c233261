import { WINDOW } from "../field/history.js";
import { HELD, PRESENT, Slots, STARTS, UNREAD } from "../replica/slots.js";
import { Announcement, Cell, Track } from "../replica/track.js";
import type { Decoder } from "./decoder.js";
import type { Entry } from "./entries.js";
import type { Events } from "./events.js";

/** Keeps the entities of the bodies that are decoded. */
export class World {
  readonly slots = new Slots();
  readonly slotById = new Map<bigint, number>();

  constructor(
    private readonly stride: number,
    private readonly events: Events,
  ) {}

  /** Takes in the body that a decoder holds. */
  store({ header, outline, bases, entries }: Decoder, seq: number): void {
    const { slots } = this;
    const { tick } = header;
    if (bases.ahead > 0) slots.advance(tick, bases.ahead);
    const age = (slots.line.tick - tick) | 0;
    const place = slots.line.place(age);
    slots.line.set(age, header.time);
    for (let run = 0; run < outline.runs; run++) slots.cover(outline.from[run], outline.to[run], age);
    if (outline.all) slots.coverUnlisted(age);

    for (let i = 0; i < entries.count; i++) {
      const entry = entries.list[i];
      const { slot, change } = entry;
      const track = slots.tracks[slot] ?? this.addTrack(slot, tick);
      if (change?.kind === "whole") {
        this.assign(entry, track);
        slots.mark(slot, age + change.age, STARTS);
      }
      slots.mark(slot, age, HELD | PRESENT | UNREAD);
      if (((tick - track.unreadFrom) | 0) < 0) track.unreadFrom = tick;
      track.set(place, Cell.Tick, tick);
      track.set(place, Cell.Seq, seq);
      track.set(place, Cell.Class, entry.class);
      track.set(place, Cell.Owned, Number(entry.owned));
      track.setRow(place, entries.numbers, entry.row);
    }
  }

  stopLingering(): void {
    for (const track of this.slots.tracks) if (track !== undefined) track.lingers = false;
  }

  /** Makes every entity that the game was told of go. */
  evictAll(): void {
    for (const track of this.slots.tracks) if (track !== undefined) this.events.evict(track);
  }

  private addTrack(slot: number, tick: number): Track {
    const track = new Track(this.stride);
    track.unreadFrom = tick;
    this.slots.tracks[slot] = track;
    return track;
  }

  /** Gives a slot to an id. A sender lets a window pass before either changes hands. */
  private assign({ slot, id, idHash }: Entry, track: Track): void {
    const other = this.slotById.get(id);
    if (other === slot) return;
    if (other !== undefined) this.vacate(other);
    this.vacate(slot);
    track.id = id;
    track.idHash = idHash;
    this.slotById.set(id, slot);
  }

  private vacate(slot: number): void {
    const track = this.slots.tracks[slot];
    if (track === undefined) return;
    if (this.slotById.get(track.id) === slot) this.slotById.delete(track.id);
    this.events.evict(track);
    track.told = new Announcement();
    track.lingers = false;
    this.slots.unmark(slot, PRESENT | STARTS | UNREAD, 0, WINDOW);
  }
}
