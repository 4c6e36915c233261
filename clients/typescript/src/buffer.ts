const EMPTY = new Uint8Array(0);

/** Copies without `subarray`, which would be garbage for every packet. */
export function copyBytes(into: Uint8Array, at: number, bytes: Uint8Array, from: number, to: number): void {
  for (let i = from; i < to; i++) into[at + i - from] = bytes[i];
}

/** A list of bytes that keeps its room. */
export class ByteBuffer {
  bytes = EMPTY;
  length = 0;

  /** Adds zeros until it has at least some length. */
  extend(length: number): void {
    if (length > this.bytes.length) {
      const bytes = new Uint8Array(2 * length);
      bytes.set(this.bytes);
      this.bytes = bytes;
    }
    while (this.length < length) this.bytes[this.length++] = 0;
  }

  assign(bytes: Uint8Array, from: number, to: number): void {
    this.extend(to - from);
    this.length = to - from;
    copyBytes(this.bytes, 0, bytes, from, to);
  }

  dropFirst(count: number): void {
    this.bytes.copyWithin(0, count, this.length);
    this.length -= count;
  }
}

/** Reads a part of some bytes. */
export class ByteReader {
  bytes: Uint8Array = EMPTY;
  at = 0;
  end = 0;

  get left(): number {
    return this.end - this.at;
  }

  start(bytes: Uint8Array, from = 0, to = bytes.length): this {
    this.bytes = bytes;
    this.at = from;
    this.end = to;
    return this;
  }

  /** Reads up to four bytes, lowest first. They must be there. */
  fixed(size: number): number {
    let value = 0;
    for (let i = 0; i < size; i++) value |= this.bytes[this.at++] << (8 * i);
    return value;
  }

  /** Reads a varint. It gives -1 for one that is cut short, and Infinity for one that is over some bytes long. */
  varint(mostBytes: number): number {
    let value = 0;
    for (let i = 0, scale = 1; i < mostBytes; i++, scale *= 128) {
      if (this.left === 0) return -1;
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    return Infinity;
  }

  /** Reads a varint of at most three bytes. It gives -1 unless that is there, and within a limit. */
  size(limit: number): number {
    const size = this.varint(3);
    return size <= limit ? size : -1;
  }
}
