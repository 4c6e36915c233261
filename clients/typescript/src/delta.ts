import { bitLength, type BitReader, PEEK_BITS, unzigzag } from "./bits.js";
import { malformed } from "./errors.js";
import type { History } from "./field/history.js";
import type { Layout, Span } from "./field/layout.js";
import { changed, difference } from "./field/turn.js";

/** The most rows that a record reads. */
export const DELTA_ROWS = 3;

const CODE_LENGTHS = [2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6];
const EXTRA_BITS = [0, 0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 27, 32];

// A bucket's code length, extra bits and first number, by the next six bits of a stream.
const lengthOf = new Uint8Array(64);
const extraOf = new Uint8Array(64);
const firstOf = new Int32Array(64);

// The codes are canonical: they count up, highest bit first, and gain zeros as they lengthen.
for (let bucket = 0, code = 0, first = 0; code < 64; first += 2 ** EXTRA_BITS[bucket++]) {
  for (const end = code + (64 >> CODE_LENGTHS[bucket]); code < end; code++) {
    let next = 0;
    for (let bit = 0; bit < 6; bit++) next |= ((code >> bit) & 1) << (5 - bit);
    lengthOf[next] = CODE_LENGTHS[bucket];
    extraOf[next] = EXTRA_BITS[bucket];
    firstOf[next] = first;
  }
}

function readNumber(r: BitReader): number {
  const next = r.peek();
  const length = lengthOf[next & 63];
  const extra = extraOf[next & 63];
  r.at += length;
  if (length + extra > PEEK_BITS) return unzigzag(firstOf[next & 63] + r.bits(extra));
  r.at += extra;
  return unzigzag(firstOf[next & 63] + ((next >> length) & ((1 << extra) - 1)));
}

/** Reads a row that has no history. */
export function readWhole(r: BitReader, spans: readonly Span[], row: Int32Array, at: number): void {
  for (let field = 0; field < spans.length; field++) {
    const { first, end, turn } = spans[field];
    for (let i = at + first; i < at + end; i++) {
      row[i] = turn === 0 ? readNumber(r) : r.bits(bitLength(turn));
      if (turn !== 0 && row[i] > turn) throw malformed();
    }
  }
}

/** Reads a row that has no history of its own. Its first field is coded against another entity's. */
export function readNear(r: BitReader, layout: Layout, other: History, row: Int32Array, at: number): void {
  readDelta(r, layout.firstSpans, other, row, at);
  readWhole(r, layout.laterSpans, row, at);
}

/** Reads a row as its miss from steady motion, if that would have beaten standing still last time. */
export function readDelta(r: BitReader, spans: readonly Span[], history: History, row: Int32Array, at: number): void {
  const { ring, starts, ages } = history;
  const guesses = history.count === DELTA_ROWS;
  const base = starts[0];
  const second = starts[1];
  const third = starts[2];
  const lag = ages[0];
  const gap0 = ages[1] - lag;
  const gap1 = ages[2] - ages[1];
  for (let field = 0; field < spans.length; field++) {
    const { kind, first, end, turn } = spans[field];
    const missed = r.bool();
    for (let i = first; i < end; i++) {
      let change = missed ? readNumber(r) : 0;
      if (guesses && kind !== "discrete") {
        const step0 = difference(ring[base + i], ring[second + i], turn);
        const step1 = difference(ring[second + i], ring[third + i], turn);
        const steady = Math.abs(step0 * gap1 - step1 * gap0) < Math.abs(step0 * gap1);
        const guess = gap0 === 1 ? Math.imul(step0, lag) : ((step0 * lag) / gap0) | 0;
        change = (change + (guess & -Number(steady))) | 0;
      }
      row[at + i] = changed(ring[base + i], change, turn);
    }
  }
}
