import { Input, type Op, Opcode, PAST_VALUES, type Program, TABLE_PARTS } from "./program.js";
import { TOTAL } from "./range.js";
import { check, MAX_IN_CLASS, MAX_WEIGHT_BITS, results, type Source, type SourceOp, type Tree } from "./source.js";

const CURVE_POINTS = 65;

/** Makes a program ready to run, and refuses any that could make the two ends disagree. */
export function compile(source: Source): Program {
  return new Compiler(source).compile();
}

class Compiler {
  /** How many have a value so far. */
  private registers: number;
  /** By cell. */
  private readonly uncoded: boolean[];
  private readonly questions: number[] = [];
  private readonly rules: number[] = [];
  private readonly starts: number[] = [];
  private readonly nearest: number[] = [];

  constructor(private readonly source: Source) {
    this.registers = Input.Count + source.constants.length;
    this.uncoded = source.fields.flatMap(({ width }) => Array<boolean>(width).fill(true));
  }

  compile(): Program {
    const { source } = this;
    const tables = Int32Array.from(source.tables, (roots) => this.addTable(roots));
    const ops = source.ops.map((op) => this.addOp(op));
    check(this.registers <= MAX_IN_CLASS, "it has too many registers");
    check(!this.uncoded.includes(true), "a number is never coded");

    const registers = new Int32Array(this.registers + PAST_VALUES);
    registers.set(source.constants, Input.Count);
    return {
      fields: source.fields,
      ops,
      registers,
      questions: Int32Array.from(this.questions),
      rules: Int32Array.from(this.rules),
      starts: Int32Array.from(this.starts),
      tables,
      nearest: Uint8Array.from(this.nearest),
    };
  }

  /** Returns the index of the table's first start. */
  private addTable(roots: readonly number[]): number {
    const rest = roots.reduce((left, root) => left - root * root, TOTAL);
    const takers = roots.filter((root) => root === 0).length;
    check(roots.length >= 2 && takers === 1 && rest >= 1, "a table's frequencies do not add up");

    const first = this.starts.push(0) - 1;
    for (let symbol = 0, end = 0, point = 0; symbol < roots.length; symbol++) {
      end += roots[symbol] === 0 ? rest : roots[symbol] ** 2;
      this.starts.push(end);
      for (; point < end; point += TOTAL / TABLE_PARTS) this.nearest.push(symbol);
    }
    return first;
  }

  private addOp(op: SourceOp): Op {
    const { code, k, j, tree } = op;
    const [a, b, c, d] = op.operands.map((register) => this.filled(register));
    check(this.inRange(op), "an operand is out of range");
    const compiled = { code, k, j, a, b, c, d, out: this.registers, root: tree ? this.addTree(tree) : 0 };
    if (code === Opcode.Code) this.uncoded[k] = false;
    this.registers += results(op);
    return compiled;
  }

  private inRange({ code, k, j, operands }: SourceOp): boolean {
    switch (code) {
      case Opcode.Mix:
        return k < 32;
      case Opcode.Curve:
        return operands[1] + CURVE_POINTS <= this.registers;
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

  private filled(register: number): number {
    check(register < this.registers, "it reads a register that has no value yet");
    return register;
  }

  /** Returns the link to a tree. */
  private addTree(tree: Tree): number {
    if ("input" in tree) {
      const link = this.questions.push(this.filled(tree.input), tree.threshold, 0, 0) - 4;
      this.questions[link + 2] = this.addTree(tree.atMost);
      this.questions[link + 3] = this.addTree(tree.over);
      return link;
    }
    if ("table" in tree) {
      check(tree.table < this.source.tables.length, "a leaf names a table that is missing");
      return ~tree.table;
    }
    const first = this.rules.length;
    for (const { bias, terms } of tree.rules) {
      this.rules.push(bias, terms.length);
      for (const { input, weight } of terms) {
        check(Math.abs(weight) <= 1 << MAX_WEIGHT_BITS, "a weight is too large");
        this.rules.push(this.filled(input), weight);
      }
    }
    return ~first;
  }
}
