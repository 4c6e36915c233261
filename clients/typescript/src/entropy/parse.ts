import { unzigzag } from "../bits.js";
import { crc32 } from "../crc32.js";
import { WireError } from "../errors.js";
import { KINDS, type Layout, MAX_CLASSES, MAX_FIELDS } from "../field/layout.js";
import { Input, type Op, Opcode, PAST_VALUES, type Program, TABLE_PARTS } from "./program.js";

export const MAX_MODEL_BYTES = 4 << 20;

const VERSION = 1;
/** Of registers, of ops and of tables. */
const MAX_IN_CLASS = 1 << 13;
/** Tables, questions and leaves in a model. */
const MAX_PARTS = 1 << 18;
const MAX_DEPTH = 32;
const MAX_SYMBOLS = 242;
const MAX_TERMS = 16;
const MAX_WEIGHT = 1 << 17;
const CURVE_POINTS = 65;

/** An entropy model: a program for each class. */
export interface Model {
  readonly hash: number;
  readonly programs: readonly Program[];
}

/** Refuses any model that could make the two ends disagree. */
export function parseModel(bytes: Uint8Array): Model {
  check(bytes.length <= MAX_MODEL_BYTES, "it is over 4 MiB");
  const r = new Varints(bytes);
  check(r.number(255) === VERSION, `it is not a client file of version ${VERSION}`);
  const programs = r.list(MAX_CLASSES, () => new ProgramReader(r).read());
  check(r.ended, "bytes follow its end");
  return { hash: crc32(bytes), programs };
}

export function checkFit({ programs }: Model, layouts: readonly Layout[]): void {
  const shape = ({ spans }: Layout) =>
    spans.map(({ kind, first, end }) => [KINDS.indexOf(kind) + 1, end - first]).join();
  const fits = programs.length === layouts.length && programs.every((p, i) => p.shape === shape(layouts[i]));
  check(fits, "it is for other fields than the sender's");
}

function check(ok: boolean, cause: string): void {
  if (!ok) throw new WireError("model", `entropy model: ${cause}`);
}

class Varints {
  private at = 0;
  private parts = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get ended(): boolean {
    return this.at === this.bytes.length;
  }

  number(limit: number): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      check(!this.ended, "it is cut short");
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      check(value <= limit && scale < 2 ** 32, "a number is out of range");
      if (byte < 128) return value | 0;
    }
  }

  signed(): number {
    return unzigzag(this.number(2 ** 32 - 1));
  }

  list<T>(limit: number, read: () => T): T[] {
    return Array.from({ length: this.number(limit) }, read);
  }

  countPart(): void {
    check(++this.parts <= MAX_PARTS, "it has too many tables and leaves");
  }
}

class ProgramReader {
  /** How many have a value so far. */
  private registers = 0;
  /** By slot. */
  private uncoded: boolean[] = [];
  private readonly questions: number[] = [];
  private readonly rules: number[] = [];
  private readonly starts: number[] = [];
  private readonly nearest: number[] = [];
  private tables: number[] = [];

  constructor(private readonly r: Varints) {}

  read(): Program {
    const r = this.r;
    const fields = r.list(MAX_FIELDS, () => [r.number(255), r.number(4)]);
    this.uncoded = fields.flatMap(([, width]) => Array<boolean>(width).fill(true));
    const constants = r.list(MAX_IN_CLASS, () => r.signed());
    this.registers = Input.Count + constants.length;
    this.tables = r.list(MAX_IN_CLASS, () => this.table());
    const ops = r.list(MAX_IN_CLASS, () => this.op());
    check(this.registers <= MAX_IN_CLASS, "it has too many registers");
    check(!this.uncoded.includes(true), "a number is never coded");

    const registers = new Int32Array(this.registers + PAST_VALUES);
    registers.set(constants, Input.Count);
    return {
      shape: fields.join(),
      ops,
      registers,
      questions: Int32Array.from(this.questions),
      rules: Int32Array.from(this.rules),
      starts: Int32Array.from(this.starts),
      tables: Int32Array.from(this.tables),
      nearest: Uint8Array.from(this.nearest),
    };
  }

  private table(): number {
    this.r.countPart();
    const sizes = this.r.list(MAX_SYMBOLS, () => this.r.number(255) ** 2);
    const rest = sizes.reduce((left, size) => left - size, 65536);
    const takers = sizes.filter((size) => size === 0).length;
    check(sizes.length >= 2 && takers === 1 && rest >= 1, "a table's frequencies do not add up");

    const first = this.starts.push(0) - 1;
    for (let symbol = 0, end = 0, point = 0; symbol < sizes.length; symbol++) {
      end += sizes[symbol] || rest;
      this.starts.push(end);
      for (; point < end; point += 65536 / TABLE_PARTS) this.nearest.push(symbol);
    }
    return first;
  }

  private op(): Op {
    const r = this.r;
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the limit keeps it among the opcodes
    const code: Opcode = r.number(Opcode.Code);
    const [k, j] = [r.number(255), r.number(255)];
    const [a, b, c, d] = [this.register(), this.register(), this.register(), this.register()];
    const op = { code, k, j, a, b, c, d, out: this.registers, root: code >= Opcode.Guess ? this.tree(code, 0) : 0 };
    check(this.inRange(op), "an operand is out of range");
    if (code === Opcode.Code) this.uncoded[k] = false;
    this.registers += [1, 1, 2, 1, 1, 1, 0, 0, j, 3, 0, 3][code];
    return op;
  }

  private inRange({ code, k, j, b }: Op): boolean {
    switch (code) {
      case Opcode.Mix:
        return k < 32;
      case Opcode.Curve:
        return b + CURVE_POINTS <= this.registers;
      case Opcode.Flip:
      case Opcode.Code:
        return this.uncoded[k];
      case Opcode.Swap:
        return this.uncoded[k] && this.uncoded[j];
      case Opcode.Past:
        return k < this.uncoded.length && j <= PAST_VALUES;
      default:
        return true;
    }
  }

  private register(): number {
    return this.r.number(this.registers - 1);
  }

  /** Returns the link to a tree. */
  private tree(code: Opcode, depth: number): number {
    this.r.countPart();
    check(depth <= MAX_DEPTH, "a tree is too deep");
    const head = this.r.number(2 * MAX_IN_CLASS - 1);
    if (head & 1) {
      check(head >> 1 < this.registers, "a tree reads a register that has no value yet");
      const link = this.questions.push(head >> 1, this.r.signed(), 0, 0) - 4;
      this.questions[link + 2] = this.tree(code, depth + 1);
      this.questions[link + 3] = this.tree(code, depth + 1);
      return link;
    }
    if (code !== Opcode.Guess) {
      check(head >> 1 < this.tables.length, "a leaf names a table that is missing");
      return ~(head >> 1);
    }
    const first = this.rules.length;
    this.rule();
    this.rule();
    return ~first;
  }

  private rule(): void {
    const bias = this.r.signed();
    const terms = this.r.list(MAX_TERMS, () => [this.register(), unzigzag(this.r.number(2 * MAX_WEIGHT))]);
    this.rules.push(bias, terms.length, ...terms.flat());
  }
}
