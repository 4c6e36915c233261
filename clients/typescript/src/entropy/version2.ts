import { bitLength } from "../bits.js";
import { MAX_CLASSES, MAX_FIELDS } from "../field/layout.js";
import type { NumberReader } from "./numbers.js";
import { FIRST_MISS, Input, Opcode, OPCODES } from "./program.js";
import {
  check,
  hasTree,
  list,
  MAX_IN_CLASS,
  MAX_SHAPE_WIDTH,
  MAX_SYMBOLS,
  MAX_TERMS,
  MAX_WEIGHT_BITS,
  OUT_OF_RANGE,
  PartCounter,
  results,
  type Rule,
  type Source,
  type SourceOp,
  type Tree,
} from "./source.js";

// The ways to name a register: not at all, by its number, or by how far it is before the op's own results.
const UNUSED_REGISTER = 0;
const FIXED_REGISTER = 1;
const RESULT_REGISTER = 2;

/** Reads a model of version 2. The contexts have the names that docs/entropy-format.md gives them. */
export class Version2Reader {
  private readonly parts = new PartCounter();
  /** The first result of the op at hand. */
  private nextRegister = 0;
  /** One over the highest table that a leaf has named. */
  private nextTable = 0;

  constructor(private readonly r: NumberReader) {}

  read(): Source[] {
    return list(this.count(MAX_CLASSES), () => this.program());
  }

  private count(limit: number): number {
    return this.r.number("count", limit);
  }

  private program(): Source {
    const fields = list(this.count(MAX_FIELDS), () => ({ kind: this.count(255), width: this.count(MAX_SHAPE_WIDTH) }));
    const constants = this.constants();
    const tables = list(this.count(MAX_IN_CLASS), () => this.table());
    this.nextRegister = Input.Count + constants.length;
    this.nextTable = 0;
    return { fields, constants, tables, ops: list(this.count(MAX_IN_CLASS), () => this.op()) };
  }

  /** A curve's points are smooth, so the last three constants may foretell the next. */
  private constants(): number[] {
    const { r } = this;
    let last = [0, 0, 0];
    let onCurve = 0;
    return list(this.count(MAX_IN_CLASS), () => {
      onCurve = r.number(`onCurve ${onCurve}`, 1);
      const foretold = 3 * (last[0] - last[1]) + last[2];
      const value = onCurve === 1 ? (foretold + r.signed("curveMiss")) | 0 : r.signed("constant");
      last = [value, last[0], last[1]];
      return value;
    });
  }

  private table(): number[] {
    const { r } = this;
    this.parts.count();
    const symbols = r.number("symbols", MAX_SYMBOLS);
    const rest = r.number("rest", MAX_SYMBOLS);
    let last = 0;
    return list(symbols, (symbol) => {
      if (symbol === rest) return 0;
      if (symbol < FIRST_MISS) return r.number(`firstRoot ${symbol}`, 255);
      last = within(last + r.signed(`root ${bitLength(last)}`), 255);
      return last;
    });
  }

  private op(): SourceOp {
    const code = OPCODES[this.r.number("code", OPCODES.length - 1)];
    const op = {
      code,
      k: this.r.number(`k ${code}`, 255),
      j: this.r.number(`j ${code}`, 255),
      operands: list(4, (i) => this.register(`operandKind ${code} ${i}`, "operand")),
      tree: hasTree(code) ? this.tree(code, 0) : undefined,
    };
    this.nextRegister += results(op);
    return op;
  }

  private register(kindContext: string, distanceContext: string): number {
    const kind = this.r.number(kindContext, RESULT_REGISTER);
    if (kind === UNUSED_REGISTER) return 0;
    if (kind === FIXED_REGISTER) return this.r.number("fixed", MAX_IN_CLASS - 1);
    return within(this.nextRegister - 1 - this.r.number(distanceContext, MAX_IN_CLASS - 1), MAX_IN_CLASS - 1);
  }

  private tree(code: Opcode, depth: number): Tree {
    const { r } = this;
    this.parts.count(depth);
    if (r.number("isQuestion", 1) === 1) {
      const input = this.register("inputKind", "input");
      return {
        input,
        threshold: r.signed("threshold"),
        atMost: this.tree(code, depth + 1),
        over: this.tree(code, depth + 1),
      };
    }
    if (code === Opcode.Guess) return { rules: [this.rule("guess"), this.rule("scale")] };
    const table = within(this.nextTable + r.signed("table"), MAX_IN_CLASS - 1);
    this.nextTable = Math.max(this.nextTable, table + 1);
    return { table };
  }

  /** Each of a leaf's two rules has contexts of its own. */
  private rule(role: string): Rule {
    const { r } = this;
    return {
      bias: r.signed(`${role} bias`),
      terms: list(r.number(`${role} terms`, MAX_TERMS), () => {
        const input = this.register(`${role} termKind`, `${role} term`);
        const odd = 2 * r.signed(`${role} odd`) + 1;
        return { input, weight: odd * 2 ** r.number(`${role} shift`, MAX_WEIGHT_BITS) };
      }),
    };
  }
}

function within(value: number, limit: number): number {
  check(value >= 0 && value <= limit, OUT_OF_RANGE);
  return value;
}
