import { unzigzag } from "../bits.js";
import type { ByteReader } from "../buffer.js";
import { MAX_CLASSES, MAX_FIELDS } from "../field/layout.js";
import { Opcode, OPCODES } from "./program.js";
import {
  check,
  CUT_SHORT,
  hasTree,
  list,
  MAX_IN_CLASS,
  MAX_SHAPE_WIDTH,
  MAX_SYMBOLS,
  MAX_TERMS,
  OUT_OF_RANGE,
  OVERLONG,
  PartCounter,
  type Rule,
  type Source,
  type SourceOp,
  type Tree,
} from "./source.js";

/** Reads a varint of 32 bits. */
export function readVarint(r: ByteReader, limit = 2 ** 32 - 1): number {
  const value = r.varint(5);
  check(value >= 0, CUT_SHORT);
  check(value <= limit, OUT_OF_RANGE);
  return value;
}

/** Reads a model of version 1, whose every number is a varint. */
export class Version1Reader {
  private readonly parts = new PartCounter();

  constructor(private readonly r: ByteReader) {}

  read(): Source[] {
    const programs = list(this.number(MAX_CLASSES), () => this.program());
    check(this.r.left === 0, OVERLONG);
    return programs;
  }

  private number(limit: number): number {
    return readVarint(this.r, limit) | 0;
  }

  private signed(): number {
    return unzigzag(readVarint(this.r));
  }

  private register(): number {
    return this.number(MAX_IN_CLASS - 1);
  }

  private program(): Source {
    return {
      fields: list(this.number(MAX_FIELDS), () => ({ kind: this.number(255), width: this.number(MAX_SHAPE_WIDTH) })),
      constants: list(this.number(MAX_IN_CLASS), () => this.signed()),
      tables: list(this.number(MAX_IN_CLASS), () => this.table()),
      ops: list(this.number(MAX_IN_CLASS), () => this.op()),
    };
  }

  private table(): number[] {
    this.parts.count();
    return list(this.number(MAX_SYMBOLS), () => this.number(255));
  }

  private op(): SourceOp {
    const code = OPCODES[this.number(OPCODES.length - 1)];
    return {
      code,
      k: this.number(255),
      j: this.number(255),
      operands: list(4, () => this.register()),
      tree: hasTree(code) ? this.tree(code, 0) : undefined,
    };
  }

  /** A question starts with an odd number, and a leaf with an even one. */
  private tree(code: Opcode, depth: number): Tree {
    this.parts.count(depth);
    const head = this.number(2 * MAX_IN_CLASS - 1);
    if (head % 2 === 0) return code === Opcode.Guess ? { rules: [this.rule(), this.rule()] } : { table: head >> 1 };
    return {
      input: head >> 1,
      threshold: this.signed(),
      atMost: this.tree(code, depth + 1),
      over: this.tree(code, depth + 1),
    };
  }

  private rule(): Rule {
    return {
      bias: this.signed(),
      terms: list(this.number(MAX_TERMS), () => ({ input: this.register(), weight: this.signed() })),
    };
  }
}
