import assert from "node:assert/strict";

import { Decoder, Encoder, schema, t } from "@colyseus/schema";

import type { Row } from "../src/receiver/entries.js";
import type { Run } from "./timing.js";

type NumberType = "number" | "int32" | "uint8" | "int8" | "uint16" | "int16";

const NARROW_TYPES = [
  { type: "uint8", low: 0, high: 0xff },
  { type: "int8", low: -0x80, high: 0x7f },
  { type: "uint16", low: 0, high: 0xffff },
  { type: "int16", low: -0x8000, high: 0x7fff },
] as const;

export interface Colyseus {
  /** Decodes the patches. */
  readonly run: Run;
  readonly bytes: number;
}

/**
 * Encodes each packet's whole numbers as a patch of @colyseus/schema, in a map of entities. It does so in three ways, so
 * that its best size and its best speed are among them: as `number`, as `int32`, and each in the narrowest type that fits.
 */
export function colyseus(packets: readonly (readonly Row[])[]): Colyseus[] {
  const rows = packets.flat();
  const width = rows.reduce((widest, row) => Math.max(widest, row.numbers.length), 0);
  const narrowest = (i: number): NumberType => {
    const values = rows.map((row) => row.numbers.at(i) ?? 0);
    return NARROW_TYPES.find(({ low, high }) => values.every((v) => v >= low && v <= high))?.type ?? "int32";
  };
  const declarations: NumberType[][] = [
    Array<NumberType>(width).fill("number"),
    Array<NumberType>(width).fill("int32"),
    Array.from({ length: width }, (_, i) => narrowest(i)),
  ];
  return declarations.map((types) => encode(packets, types));
}

function encode(packets: readonly (readonly Row[])[], types: readonly NumberType[]): Colyseus {
  const names = types.map((_, i) => `n${i}`);
  const Avatar = schema(Object.fromEntries(names.map((name, i) => [name, t[types[i]]()])), "Avatar");
  const World = schema({ avatars: t.map(Avatar) }, "World");

  Encoder.BUFFER_SIZE = 1 << 20;
  const world = new World();
  const encoder = new Encoder(world);
  const patches = packets.map((rows) => {
    const ids = new Set(rows.map((row) => String(row.id)));
    for (const id of [...world.avatars.keys()]) if (rows.length > 0 && !ids.has(id)) world.avatars.delete(id);
    for (const { id, numbers } of rows) {
      const avatar = world.avatars.get(String(id)) ?? new Avatar();
      for (const [i, number] of numbers.entries()) avatar[names[i]] = number;
      if (!world.avatars.has(String(id))) world.avatars.set(String(id), avatar);
    }
    const patch = Uint8Array.from(encoder.encode());
    encoder.discardChanges();
    return patch;
  });

  const check = new Decoder(new World());
  for (const patch of patches) check.decode(patch);
  assert.deepEqual(check.state.toJSON(), world.toJSON());

  const run: Run = () => {
    const decoder = new Decoder(new World());
    return (step) => decoder.decode(patches[step]);
  };
  return { run, bytes: patches.reduce((total, patch) => total + patch.length, 0) };
}
