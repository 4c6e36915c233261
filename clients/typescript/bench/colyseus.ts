import assert from "node:assert/strict";

import { Decoder, Encoder, schema, t } from "@colyseus/schema";

import type { Row } from "../src/decoder.js";
import type { Run } from "./timing.js";

/**
 * Encodes each packet's whole numbers as a patch of @colyseus/schema, and returns a run that decodes those.
 * They are a map of entities with int32 fields, which it reads faster than its compact `number`.
 */
export function colyseus(packets: readonly (readonly Row[])[]): { run: Run; bytes: number } {
  const width = Math.max(...packets.map((rows) => Math.max(0, ...rows.map((row) => row.numbers.length))));
  const names = Array.from({ length: width }, (_, i) => `n${i}`);
  const Avatar = schema(Object.fromEntries(names.map((name) => [name, t.int32()])), "Avatar");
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
