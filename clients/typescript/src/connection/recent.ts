/** How many packets behind the newest another may be and still count. */
export const PACKET_WINDOW = 1024;

/** A set of packets, of which it remembers the last `PACKET_WINDOW`. */
export class Recent {
  private readonly words = new Int32Array(PACKET_WINDOW / 32);

  constructor(public newest: number) {}

  has(seq: number): boolean {
    return seq <= this.newest && seq > this.newest - PACKET_WINDOW && (this.words[wordOf(seq)] & bitOf(seq)) !== 0;
  }

  add(seq: number): void {
    if (seq <= this.newest - PACKET_WINDOW) return;
    for (let skipped = Math.max(this.newest + 1, seq - PACKET_WINDOW); skipped < seq; skipped++) {
      this.words[wordOf(skipped)] &= ~bitOf(skipped);
    }
    this.newest = Math.max(this.newest, seq);
    this.words[wordOf(seq)] |= bitOf(seq);
  }

  /** Returns how many packets in a row, from one backwards to the window's end, are all in the set or all out of it. */
  run(from: number): number {
    const flip = this.has(from) ? -1 : 0;
    const limit = from - this.newest + PACKET_WINDOW;
    let length = 0;
    while (length < limit) {
      const seq = from - length;
      const inWord = (seq & 31) + 1;
      const unlike = (this.words[wordOf(seq)] ^ flip) << (32 - inWord);
      length += Math.min(Math.clz32(unlike), inWord);
      if (unlike !== 0) break;
    }
    return Math.max(Math.min(length, limit), 0);
  }
}

function wordOf(seq: number): number {
  return (seq & (PACKET_WINDOW - 1)) >> 5;
}

function bitOf(seq: number): number {
  return 1 << (seq & 31);
}
