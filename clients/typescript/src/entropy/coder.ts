import type { History } from "../field/history.js";
import { type Layout, MAX_FIELDS } from "../field/layout.js";
import { changed } from "../field/turn.js";
import { abs, loadPast, quietRows } from "./past.js";
import { FIRST_MISS, Input, Opcode, type Program } from "./program.js";
import type { RangeDecoder } from "./range.js";

// The symbols of a number's table that are no misses, and the one that ends a record.
const UNCHANGED = 0;
const ESCAPE = 1;
const STILL = 1;

const CURVE_END = 8192;

// Each cell's number and sign, in the record that is being read.
const numbers = new Int32Array(4 * MAX_FIELDS);
const signs = new Int32Array(4 * MAX_FIELDS);

/** Runs a class's program to read one row. Storing to a register wraps at 32 bits. */
export function readEntropy(
  decoder: RangeDecoder,
  program: Program,
  { turns }: Layout,
  history: History,
  row: Int32Array,
  at: number,
): void {
  const { registers: r, ops, questions, rules } = program;
  const { ring, ages, count } = history;
  const base = history.starts[0];
  r[Input.Lag] = ages[0];
  r[Input.Gap] = count > 1 ? ages[1] - ages[0] : 0;
  r[Input.Rows] = count;
  r[Input.Quiet] = quietRows(history, turns.length);
  for (let i = 0; i < turns.length; i++) {
    numbers[i] = i;
    signs[i] = 1;
  }

  for (let index = 0; index < ops.length; index++) {
    const op = ops[index];
    const { out, k } = op;
    const a = r[op.a];
    switch (op.code) {
      case Opcode.Sub:
        r[out] = a - r[op.b];
        break;
      case Opcode.Size:
        r[out] = abs((a - r[op.b]) | 0) + r[op.c];
        break;
      case Opcode.Mix: {
        const b = r[op.b];
        const c = r[op.c];
        const d = r[op.d];
        r[out] = (Math.imul(a, b) + Math.imul(c, d)) >> k;
        r[out + 1] = (Math.imul(c, b) - Math.imul(a, d)) >> k;
        break;
      }
      case Opcode.Ratio:
        r[out] = r[op.c] <= 0 ? 0 : Math.imul(a, r[op.b]) / r[op.c];
        break;
      case Opcode.Pick:
        r[out] = (r[op.b] & (a >> 31)) | (r[op.c] & ~(a >> 31));
        break;
      case Opcode.Curve: {
        const x = Math.min(Math.max(a, -CURVE_END), CURVE_END - 1) + CURVE_END;
        const point = op.b + (x >> 8);
        r[out] = r[point] + (Math.imul(r[point + 1] - r[point], x & 255) >> 8);
        break;
      }
      case Opcode.Flip:
        signs[k] = Math.imul(signs[k], (a >> 31) | 1);
        break;
      case Opcode.Swap: {
        const other = k ^ ((k ^ op.j) & (a >> 31));
        swap(numbers, k, other);
        swap(signs, k, other);
        break;
      }
      case Opcode.Past:
        loadPast(r, out, op.j, history, numbers[k], signs[k], turns[numbers[k]]);
        break;
      case Opcode.Guess: {
        const first = leaf(r, questions, op.root);
        r[out] = rule(r, rules, first);
        r[out + 1] = rule(r, rules, first + 2 + 2 * rules[first + 1]);
        r[out + 2] = (r[out] + 8) & 15;
        break;
      }
      case Opcode.Still:
        if (r[Input.Quiet] < k || decoder.symbol(program, leaf(r, questions, op.root)) !== STILL) break;
        for (let i = 0; i < turns.length; i++) row[at + i] = ring[base + i];
        return;
      case Opcode.Code: {
        const symbol = decoder.symbol(program, leaf(r, questions, op.root));
        const change = symbol === UNCHANGED ? 0 : (((a + 8) >> 4) + readMiss(decoder, symbol)) | 0;
        const miss = ((change << 4) - a) | 0;
        r[out] = change;
        r[out + 1] = miss;
        r[out + 2] = abs(miss);
        const number = numbers[k];
        row[at + number] = changed(ring[base + number], Math.imul(signs[k], change), turns[number]);
      }
    }
  }
}

function swap(values: Int32Array, i: number, j: number): void {
  const kept = values[i];
  values[i] = values[j];
  values[j] = kept;
}

function leaf(r: Int32Array, questions: Int32Array, link: number): number {
  while (link >= 0) link = questions[link + (r[questions[link]] > questions[link + 1] ? 3 : 2)];
  return ~link;
}

function rule(r: Int32Array, rules: Int32Array, at: number): number {
  let sum = 0;
  for (let i = at + 2, end = i + 2 * rules[at + 1]; i < end; i += 2) sum += r[rules[i]] * rules[i + 1];
  return (rules[at] + Math.floor(sum / 256)) | 0;
}

function readMiss(decoder: RangeDecoder, symbol: number): number {
  if (symbol === ESCAPE) return decoder.bits(32);
  let size = (symbol - FIRST_MISS) >> 1;
  if (size >= 8) {
    const extra = (size >> 2) - 1;
    size = ((4 | (size & 3)) << extra) | decoder.bits(extra);
  }
  return size ^ -(symbol & 1);
}
