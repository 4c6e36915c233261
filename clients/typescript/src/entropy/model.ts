import { ByteReader } from "../buffer.js";
import { crc32 } from "../crc32.js";
import { KINDS, type Layout } from "../field/layout.js";
import { compile } from "./compile.js";
import { NumberReader } from "./numbers.js";
import type { Program } from "./program.js";
import { check, CUT_SHORT, OVERLONG, type Source } from "./source.js";
import { readVarint, Version1Reader } from "./version1.js";
import { Version2Reader } from "./version2.js";

export const MAX_MODEL_BYTES = 4 << 20;

/** An entropy model: a program for each class. */
export interface Model {
  readonly hash: number;
  readonly programs: readonly Program[];
}

export function parseModel(file: Uint8Array): Model {
  return { programs: readSources(file).map(compile), hash: crc32(file) };
}

/** Returns each class's program, if it has one. That is the one in the same place, if their fields have the same shapes. */
export function matchPrograms({ programs }: Model, layouts: readonly Layout[]): (Program | undefined)[] {
  return layouts.map(({ spans }, index) => {
    const program = programs.at(index);
    const fits =
      program?.fields.length === spans.length &&
      program.fields.every(
        ({ kind, width }, i) => KINDS[kind - 1] === spans[i].kind && width === spans[i].end - spans[i].first,
      );
    return fits ? program : undefined;
  });
}

function readSources(file: Uint8Array): Source[] {
  check(file.length <= MAX_MODEL_BYTES, "it is over 4 MiB");
  check(file.length > 0, CUT_SHORT);
  const r = new ByteReader().start(file);
  const version = r.fixed(1);
  if (version === 1) return new Version1Reader(r).read();
  check(version === 2, "it is not a client file of version 1 or 2");
  // The range decoder reads zeros past the end, so only the length shows that bytes are missing.
  const length = readVarint(r);
  check(length <= r.left, CUT_SHORT);
  check(length === r.left, OVERLONG);
  return new Version2Reader(new NumberReader(r)).read();
}
