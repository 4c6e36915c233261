// A model as either version of its file gives it, before it is checked.
import { WireError } from "../errors.js";
import { Opcode, type Program } from "./program.js";

/** Of registers, of ops and of tables. */
export const MAX_IN_CLASS = 1 << 13;
export const MAX_SYMBOLS = 242;
export const MAX_TERMS = 16;
export const MAX_SHAPE_WIDTH = 4;
export const MAX_WEIGHT_BITS = 17;
/** Tables, questions and leaves in a model. */
const MAX_PARTS = 1 << 18;
const MAX_DEPTH = 32;

export const CUT_SHORT = "it is cut short";
export const OUT_OF_RANGE = "a number is out of range";
export const OVERLONG = "bytes follow its end";

export interface Source {
  readonly fields: Program["fields"];
  readonly constants: readonly number[];
  /** The square root of each symbol's frequency, or 0 for the symbol that has what the others leave. */
  readonly tables: readonly (readonly number[])[];
  readonly ops: readonly SourceOp[];
}

export interface SourceOp {
  readonly code: Opcode;
  readonly k: number;
  readonly j: number;
  /** Four registers. */
  readonly operands: readonly number[];
  readonly tree: Tree | undefined;
}

export type Tree =
  | { readonly input: number; readonly threshold: number; readonly atMost: Tree; readonly over: Tree }
  | { readonly rules: readonly Rule[] }
  | { readonly table: number };

export interface Rule {
  readonly bias: number;
  readonly terms: readonly { readonly input: number; readonly weight: number }[];
}

export function hasTree(code: Opcode): boolean {
  return code >= Opcode.Guess;
}

/** Returns how many registers an op fills. */
export function results({ code, j }: SourceOp): number {
  switch (code) {
    case Opcode.Flip:
    case Opcode.Swap:
    case Opcode.Still:
      return 0;
    case Opcode.Mix:
      return 2;
    case Opcode.Guess:
    case Opcode.Code:
      return 3;
    case Opcode.Past:
      return j;
    default:
      return 1;
  }
}

export function check(ok: boolean, cause: string): void {
  if (!ok) throw new WireError("model", `entropy model: ${cause}`);
}

export function list<T>(length: number, read: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => read(index));
}

/** Holds a model to a size, as each part takes far more memory than bytes. */
export class PartCounter {
  private parts = 0;

  count(depth = 0): void {
    check(++this.parts <= MAX_PARTS, "it has too many tables and leaves");
    check(depth <= MAX_DEPTH, "a tree is too deep");
  }
}
