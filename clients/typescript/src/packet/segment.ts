import { ByteReader } from "../buffer.js";
import { malformed } from "../errors.js";
import { MAX_PACKET } from "./limits.js";

/** The reliable streams inside the packets, in the order of their codes. None waits for another. */
const STREAMS = ["schema", "model", "messages"] as const;

// A segment starts with three bytes: its stream, whether it is the last, and its offset.
const STREAM_MASK = 3;
const LAST = 1 << 2;
const OFFSET_SHIFT = 3;

/** Some bytes of a stream. */
export class Segment {
  stream: (typeof STREAMS)[number] = "schema";
  /** It counts the models that were started, and wraps. Each has a stream of its own. */
  transfer = 0;
  lowOffset = 0;
  /** No other follows it in its packet. */
  last = false;
  readonly data = new ByteReader();

  read(r: ByteReader): void {
    if (r.left < 4) throw malformed();
    const head = r.fixed(3);
    if ((head & STREAM_MASK) >= STREAMS.length) throw malformed();
    this.stream = STREAMS[head & STREAM_MASK];
    this.last = (head & LAST) !== 0;
    this.lowOffset = head >> OFFSET_SHIFT;
    if (this.stream === "model") this.transfer = r.fixed(1);
    const size = r.size(MAX_PACKET);
    if (size < 0 || size > r.left) throw malformed();
    this.data.start(r.bytes, r.at, r.at + size);
    r.at += size;
  }
}
