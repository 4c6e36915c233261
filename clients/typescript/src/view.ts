import type { NewBytes } from "./bytes.js";
import { microseconds, MILLISECOND } from "./time.js";

/** The bytes of an encoded view. */
export const VIEW_SIZE = 18;

/** The reference's least time, which stands for a view that shows nothing. */
const NEVER = -(2n ** 63n) / 1000n;

/** Names exactly what a receiver drew, so that its sender can rewind to that. */
export class View {
  /** @internal */
  micros = -Infinity;
  /** @internal The number of the newest packet that had been decoded. */
  newest = 0;
  /** @internal Which packets before it had, as runs. */
  readonly arrived = new Uint8Array(8);

  /** The view time, in milliseconds on the sender's clock; -Infinity if the view shows nothing. */
  get time(): number {
    return this.micros / MILLISECOND;
  }

  /** Set it to an event's time to draw an entity that lived only between two frames. */
  set time(milliseconds: number) {
    this.micros = microseconds(milliseconds);
  }

  /** Returns the bytes to send with a shot, for lag compensation. */
  encode(): NewBytes {
    const bytes = new Uint8Array(VIEW_SIZE);
    const data = new DataView(bytes.buffer);
    data.setBigInt64(0, this.micros === -Infinity ? NEVER : BigInt(this.micros), true);
    data.setUint16(8, this.newest, true);
    bytes.set(this.arrived, 10);
    return bytes;
  }
}
