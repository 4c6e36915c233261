/** What an op does; docs/entropy-format.md has the table. */
export const enum Opcode {
  Sub,
  Size,
  Mix,
  Ratio,
  Pick,
  Curve,
  Flip,
  Swap,
  Past,
  Guess,
  Still,
  Code,
}

/** In the order of their codes. */
export const OPCODES = [
  Opcode.Sub,
  Opcode.Size,
  Opcode.Mix,
  Opcode.Ratio,
  Opcode.Pick,
  Opcode.Curve,
  Opcode.Flip,
  Opcode.Swap,
  Opcode.Past,
  Opcode.Guess,
  Opcode.Still,
  Opcode.Code,
];

/** In a number's table, the symbols before this one are no misses. */
export const FIRST_MISS = 2;

export const enum Input {
  Lag,
  Gap,
  Rows,
  Quiet,
  Count,
}

/** The steps of a number's past, and all of its values. */
export const PAST_STEPS = 6;
export const PAST_VALUES = 11;

/** The parts of the range for which a table notes the first symbol. */
export const TABLE_PARTS = 64;

export interface Op {
  readonly code: Opcode;
  readonly k: number;
  readonly j: number;
  readonly a: number;
  readonly b: number;
  readonly c: number;
  readonly d: number;
  /** The register of the first result. */
  readonly out: number;
  /** A link: the index of a question, or the complement of a leaf's. */
  readonly root: number;
}

/** The checked program of one class. */
export interface Program {
  /** Each field's kind code and count of numbers. */
  readonly fields: readonly { readonly kind: number; readonly width: number }[];
  readonly ops: readonly Op[];
  /** With the constants in place, and room after the last for a whole past. */
  readonly registers: Int32Array;
  /** A question is a register, a threshold, and the links for at most that and for over. */
  readonly questions: Int32Array;
  /** A rule is a bias, a count of terms, and each term's register and weight. */
  readonly rules: Int32Array;
  /** A table is where each of its symbols starts, and then 65536. */
  readonly starts: Int32Array;
  /** For each table, the index of its first start. */
  readonly tables: Int32Array;
  /** For each table and part of the range, the symbol at the start of that part. */
  readonly nearest: Uint8Array;
}
