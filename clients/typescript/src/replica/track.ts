import { WINDOW } from "../field/history.js";

/** The place of the row that has left the window. */
export const LINGERING = WINDOW;

/** What is noted of a row, before its numbers. */
export const enum Cell {
  Tick,
  /** The low bits of the packet that brought it. */
  Seq,
  Class,
  /** 1 if it has the fields for the owner only. */
  Owned,
  Size,
}

/** What the game has been told of an entity. */
export class Announcement {
  shown = false;
  /** While it is shown. */
  class = 0;
  /** It has been shown, and has gone. */
  went = false;
  wentTick = 0;
}

/** The entity of a slot. A place keeps its row until another is stored there, however old it gets. */
export class Track {
  id = 0n;
  idHash = 0;
  /** A budget or an outage may leave a slot unsent for longer than the window. It is then drawn as it last was. */
  lingers = false;
  lingeringTime = 0;
  told = new Announcement();
  /** No tick before this one is marked as unread. */
  unreadFrom = 0;
  readonly ring: Int32Array;
  private readonly placeSize: number;

  constructor(private readonly stride: number) {
    this.placeSize = Cell.Size + stride;
    this.ring = new Int32Array((WINDOW + 1) * this.placeSize);
  }

  /** Returns where the numbers of a place start in the ring. */
  row(place: number): number {
    return place * this.placeSize + Cell.Size;
  }

  get(place: number, cell: Cell): number {
    return this.ring[place * this.placeSize + cell];
  }

  set(place: number, cell: Cell, value: number): void {
    this.ring[place * this.placeSize + cell] = value;
  }

  setRow(place: number, numbers: Int32Array, from: number): void {
    const { ring, stride } = this;
    const row = this.row(place);
    for (let i = 0; i < stride; i++) ring[row + i] = numbers[from + i];
  }

  /** Keeps the row of a place, which is about to leave the window. */
  linger(place: number, time: number): void {
    this.lingeringTime = time;
    this.ring.copyWithin(LINGERING * this.placeSize, place * this.placeSize, (place + 1) * this.placeSize);
  }
}
