import type { BitReader } from "./bits.js";
import { crc32 } from "./crc32.js";
import { MAX_MODEL_BYTES } from "./entropy/parse.js";
import { malformed } from "./errors.js";

const BLOCK = 256;

/** A schema or a model, as far as it has arrived. */
export class Download {
  bytes = new Uint8Array(0);
  private hash = 0;
  private missing = new Set<number>();

  /** Takes in the payload of a file's packet. Only the newest packet may start another file. */
  add(r: BitReader, newest: boolean): "dropped" | "taken" | "completed" {
    const hash = r.bits(32);
    const size = r.bits(32) >>> 0;
    const first = r.bits(32) >>> 0;
    const body = r.bytes.subarray(r.align(), r.size);
    const end = first * BLOCK + body.length;
    if (body.length === 0 || size > MAX_MODEL_BYTES || end > size || (end < size && body.length % BLOCK !== 0)) {
      throw malformed();
    }
    if (hash !== this.hash || size !== this.bytes.length) {
      if (!newest && this.bytes.length > 0) return "dropped";
      this.start(hash, size);
    }
    if (this.missing.size === 0) return "taken";
    this.bytes.set(body, first * BLOCK);
    for (let block = first; block * BLOCK < end; block++) this.missing.delete(block);
    if (this.missing.size > 0) return "taken";
    if (crc32(this.bytes) === hash) return "completed";
    this.start(0, 0);
    throw malformed("schema or model");
  }

  private start(hash: number, size: number): void {
    this.hash = hash;
    this.bytes = new Uint8Array(size);
    this.missing = new Set(Array(Math.ceil(size / BLOCK)).keys());
  }
}
