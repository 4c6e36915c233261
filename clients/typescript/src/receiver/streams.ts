import { unwrap, unzigzagWide } from "../bits.js";
import { ByteReader } from "../buffer.js";
import { Lane } from "../connection/lane.js";
import { MAX_MODEL_BYTES, parseModel } from "../entropy/model.js";
import { malformed, WireError } from "../errors.js";
import type { ViewEvent } from "../event.js";
import type { Envelope } from "../packet/envelope.js";
import { MAX_MESSAGE } from "../packet/limits.js";
import { parseSchema, type Schema } from "../packet/schema.js";
import { Segment } from "../packet/segment.js";
import { MILLISECOND } from "../time.js";
import type { View } from "../view.js";
import type { Models } from "./models.js";

/** The most bytes of messages that wait for the game to read them. */
const MAX_UNREAD = 16 << 20;
const FILE_HEADER = 4;
const MAX_TIME_BYTES = 10;

/** Puts together a file, which its stream carries after its size. */
class Download {
  private lane = new Lane();
  private readonly reader = new ByteReader();

  /** Takes in a segment, and returns the file once it is whole. */
  add({ lowOffset, data }: Segment): Uint8Array | undefined {
    this.lane.add(lowOffset, data);
    const r = this.lane.ready(this.reader);
    if (r.left < FILE_HEADER) return undefined;
    const size = r.fixed(FILE_HEADER);
    const fits = size > 0 && size <= MAX_MODEL_BYTES;
    if (fits && r.left < size) return undefined;
    this.lane = new Lane();
    if (!fits) throw malformed();
    return r.bytes.subarray(r.at, r.at + size);
  }
}

/** What has come in a connection's lanes. */
export class Streams {
  /** There is none until it has arrived. */
  schema: Schema | undefined;
  private readonly schemaFile = new Download();
  private transfer = 0;
  /** There is none once that transfer is done. */
  private modelFile: Download | undefined = new Download();
  private readonly messages = new Lane();
  /** Of the last message that was read. */
  private messageTime = 0;
  private readonly reader = new ByteReader();
  private readonly segment = new Segment();

  constructor(private readonly models: Models) {}

  take({ bytes, lanesAt, parityAt }: Envelope): void {
    const { segment } = this;
    for (const r = this.reader.start(bytes, lanesAt, parityAt); r.left > 0;) {
      segment.read(r);
      if (segment.stream === "schema") this.takeSchema(segment);
      else if (segment.stream === "model") this.takeModel(segment);
      else this.takeMessages(segment);
    }
  }

  /** Appends the messages that a view has reached. Each is its size, the time since the one before, and its bytes. */
  readMessages(view: View, events: ViewEvent[]): void {
    for (const r = this.messages.ready(this.reader); r.left > 0;) {
      const size = r.size(MAX_MESSAGE);
      const since = r.varint(MAX_TIME_BYTES);
      if (size < 0 || since < 0 || since === Infinity || r.left < size) return;
      const time = this.messageTime + unzigzagWide(since);
      if (time > view.micros) return;
      this.messageTime = time;
      events.push({ kind: "message", time: time / MILLISECOND, data: r.bytes.slice(r.at, r.at + size) });
      r.at += size;
      this.messages.consume(r);
    }
  }

  private takeSchema(segment: Segment): void {
    if (this.schema !== undefined) return;
    const file = this.schemaFile.add(segment);
    if (file !== undefined) this.schema = parseSchema(file);
  }

  private takeModel(segment: Segment): void {
    const transfer = unwrap(segment.transfer, this.transfer, 8);
    if (transfer < this.transfer) return;
    if (transfer > this.transfer) this.modelFile = new Download();
    this.transfer = transfer;
    const file = this.modelFile?.add(segment);
    if (file === undefined) return;
    this.models.addDownloaded(parseModel(file));
    this.modelFile = undefined;
  }

  private takeMessages({ lowOffset, data }: Segment): void {
    if (this.messages.readySize > MAX_UNREAD) {
      throw new WireError("unread", "16 MiB of messages have not been read: call events");
    }
    this.messages.add(lowOffset, data);
  }
}
