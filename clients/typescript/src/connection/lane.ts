import { unwrap } from "../bits.js";
import { ByteBuffer, type ByteReader } from "../buffer.js";
import { malformed } from "../errors.js";

/** How many of an offset's lowest bits a packet carries. */
const OFFSET_BITS = 21;
/** No sender goes further past the first byte that has not arrived. */
const LANE_WINDOW = 256 << 10;

/** Puts the bytes of a reliable stream back in order. */
export class Lane {
  /** The bytes that are consumed, then those that are ready, then those that came early, with gaps. */
  private readonly data = new ByteBuffer();
  /** 1 for each of those that has arrived. */
  private readonly arrived = new ByteBuffer();
  private readyFrom = 0;
  private readyTo = 0;
  /** The offset in the stream of the first byte of the data. */
  private offset = 0;

  get readySize(): number {
    return this.readyTo - this.readyFrom;
  }

  /** Takes in all that is left in a reader, at an offset that is given by its lowest bits. */
  add(lowOffset: number, segment: ByteReader): void {
    if (2 * this.readyFrom > this.data.length) this.dropConsumed();
    const at = unwrap(lowOffset, this.offset + this.readyTo, OFFSET_BITS) - this.offset;
    const end = at + segment.left;
    if (end - this.readyTo > LANE_WINDOW) throw malformed();
    const { data, arrived } = this;
    data.extend(end);
    arrived.extend(end);
    for (let i = Math.max(at, this.readyTo); i < end; i++) {
      data.bytes[i] = segment.bytes[segment.at + i - at];
      arrived.bytes[i] = 1;
    }
    while (this.readyTo < arrived.length && arrived.bytes[this.readyTo] === 1) this.readyTo++;
  }

  /** Points a reader at the bytes that have arrived in order and are not consumed. */
  ready(reader: ByteReader): ByteReader {
    return reader.start(this.data.bytes, this.readyFrom, this.readyTo);
  }

  /** Drops what such a reader has passed. */
  consume(reader: ByteReader): void {
    this.readyFrom = reader.at;
  }

  private dropConsumed(): void {
    this.data.dropFirst(this.readyFrom);
    this.arrived.dropFirst(this.readyFrom);
    this.offset += this.readyFrom;
    this.readyTo -= this.readyFrom;
    this.readyFrom = 0;
  }
}
