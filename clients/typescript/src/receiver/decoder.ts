import type { BitReader } from "../bits.js";
import { DELTA_ROWS, readDelta, readNear, readWhole } from "../delta.js";
import { readEntropy } from "../entropy/coder.js";
import { matchPrograms, type Model } from "../entropy/model.js";
import type { Program } from "../entropy/program.js";
import { RangeDecoder } from "../entropy/range.js";
import { malformed, noBase, WireError } from "../errors.js";
import { History, MAX_AGE, WINDOW } from "../field/history.js";
import type { Layout } from "../field/layout.js";
import { Change } from "../packet/change.js";
import { hashId } from "../packet/digest.js";
import { Header } from "../packet/header.js";
import { Outline } from "../packet/payload.js";
import type { Schema } from "../packet/schema.js";
import type { Slots } from "../replica/slots.js";
import { Cell, type Track } from "../replica/track.js";
import { Bases, MODEL_ROWS } from "./bases.js";
import { Entries } from "./entries.js";
import type { PacketLog } from "./log.js";
import type { Models } from "./models.js";
import type { Body, Outcome } from "./waiting.js";

/** Reads a body into scratch space, so that it is checked whole before any of it is applied. */
export class Decoder {
  readonly header = new Header();
  readonly outline = new Outline();
  readonly bases: Bases;
  readonly entries: Entries;
  private readonly changes: Change[] = [];
  private changeCount = 0;
  private readonly history = new History();
  private readonly ranges = new RangeDecoder();
  /** The model in use, and its program for each class. */
  private model: Model | undefined;
  private programs: readonly (Program | undefined)[] = [];

  constructor(
    private readonly schema: Schema,
    private readonly slots: Slots,
    private readonly models: Models,
    log: PacketLog,
  ) {
    this.bases = new Bases(log, slots);
    this.entries = new Entries(schema);
  }

  /** Reads a body if it can, and throws if that makes no sense. */
  decode(body: Body): Outcome {
    const { header, bases, schema } = this;
    const r = body.bits;
    r.at = body.lead;
    header.readBases(r, schema);
    if (!bases.find(header, body)) return "waits";
    header.readRest(r, schema, bases.newest);
    bases.date(header.tick);
    if (bases.oldestAge - bases.ahead >= WINDOW) return "too late";
    if (!this.slots.line.fits(bases.ahead, header.time)) throw malformed();
    this.readPayload(r);
    return "applied";
  }

  private readPayload(r: BitReader): void {
    const { header, outline, entries } = this;
    entries.count = 0;
    outline.read(r, header.model !== 0);
    if (outline.modelled) this.useModel(header.model);
    this.readChanges(r);
    this.readPlainRecords(r);
    r.checkEnd();
    if (outline.modelled) this.readModelledRecords(r);
    if (header.digest >= 0 && entries.digest(header) !== header.digest) throw noBase();
  }

  private useModel(hash: number): void {
    const model = this.models.find(hash);
    if (model === undefined)
      throw new WireError("model", "the packet needs a model that this receiver was never given");
    if (model !== this.model) this.programs = matchPrograms(model, this.schema.layouts);
    this.model = model;
  }

  /** Reads the changes, with the numbers of the entities that come whole. */
  private readChanges(r: BitReader): void {
    const { header, schema, outline } = this;
    let next = 0;
    this.changeCount = 0;
    for (let more = outline.hasChanges; more; more = r.bool()) {
      const change = (this.changes[this.changeCount++] ??= new Change());
      change.read(r, schema, next, header.lastId);
      next = change.slot + 1;
      if (change.kind !== "whole") continue;
      header.lastId = change.id;
      this.readWhole(r, change);
    }
    if (outline.all) outline.coverAll(Math.max(this.slots.tracks.length, next));
  }

  private readWhole(r: BitReader, change: Change): void {
    const { entries } = this;
    const entry = entries.add(change.slot, change.class, change.owned, change);
    entry.id = change.id;
    entry.idHash = hashId(change.id);
    const layout = this.schema.layouts[change.class];
    if (change.origin >= 0) this.readNear(r, change.origin, layout, entry.row);
    else readWhole(r, layout.spans, entries.numbers, entry.row);
    if (change.owned) readWhole(r, layout.ownerSpans, entries.numbers, entry.row);
  }

  private readNear(r: BitReader, origin: number, layout: Layout, row: number): void {
    const { history } = this;
    const track = this.slots.tracks.at(origin);
    if (track === undefined) throw malformed();
    this.bases.gather(origin, track, DELTA_ROWS, history);
    if (history.count === 0) throw malformed();
    readNear(r, layout, history, this.entries.numbers, row);
  }

  /** Finds which slots have a record, and reads all of them that the model does not code. */
  private readPlainRecords(r: BitReader): void {
    const { outline, changes, changeCount } = this;
    let met = 0;
    for (let run = 0; run < outline.runs; run++) {
      for (let slot = outline.from[run], end = outline.to[run]; slot < end; slot++) {
        const change = met < changeCount && changes[met].slot === slot ? changes[met++] : undefined;
        if (change === undefined || change.kind === "old base") this.readPlainRecord(r, slot, change);
      }
    }
    // One is of a slot that is not covered.
    if (met < changeCount) throw malformed();
  }

  private readPlainRecord(r: BitReader, slot: number, oldBase: Change | undefined): void {
    const { entries, history } = this;
    const track = this.findHistory(slot, oldBase, DELTA_ROWS);
    if (track === undefined) return;
    const base = (this.header.tick - (oldBase?.age ?? history.ages[0])) & (WINDOW - 1);
    const entry = entries.add(slot, track.get(base, Cell.Class), track.get(base, Cell.Owned) === 1, oldBase);
    entry.id = track.id;
    entry.idHash = track.idHash;
    entry.modelled = this.outline.modelled && this.programs[entry.class] !== undefined;
    const layout = this.schema.layouts[entry.class];
    if (!entry.modelled) readDelta(r, layout.spans, history, entries.numbers, entry.row);
    if (entry.owned) readDelta(r, layout.ownerSpans, history, entries.numbers, entry.row);
  }

  /** Reads the range-coded end of the body. */
  private readModelledRecords(r: BitReader): void {
    const { entries, ranges } = this;
    ranges.start(r);
    for (let i = 0; i < entries.count; i++) {
      const entry = entries.list[i];
      const program = this.programs[entry.class];
      if (!entry.modelled || program === undefined) continue;
      this.findHistory(entry.slot, entry.change, MODEL_ROWS);
      readEntropy(ranges, program, this.schema.layouts[entry.class], this.history, entries.numbers, entry.row);
    }
    if (ranges.broken) throw malformed();
  }

  /** Sets the history to at most some rows, and returns the slot's track if it has a record. */
  private findHistory(slot: number, oldBase: Change | undefined, most: number): Track | undefined {
    const { history } = this;
    const { tracks } = this.slots;
    const track = slot < tracks.length ? tracks[slot] : undefined;
    if (oldBase === undefined) {
      if (track === undefined) return undefined;
      this.bases.gather(slot, track, most, history);
      return history.count > 0 && !this.bases.emptiedSince(slot, history.ages[0]) ? track : undefined;
    }
    const tick = (this.header.tick - oldBase.age) | 0;
    const place = tick & (WINDOW - 1);
    if (track?.get(place, Cell.Tick) !== tick) throw noBase();
    // However old the row is, the coders take it for MAX_AGE ticks old.
    history.start(track.ring);
    history.add(track.row(place), MAX_AGE);
    return track;
  }
}
