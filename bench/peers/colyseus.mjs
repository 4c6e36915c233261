// Sends a match through @colyseus/schema: node colyseus.mjs FOLDER MATCH TYPE
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [folder, match, type] = process.argv.slice(2);
const { Decoder, Encoder, schema, t } = createRequire(join(folder, "package.json"))("@colyseus/schema");

const ticks = JSON.parse(readFileSync(match, "utf8"));
const rows = ticks.flatMap((tick) => tick.rows);
for (const row of rows) row.key = String(row.id);
const names = rows[0].numbers.map((_, n) => `n${n}`);
const NARROW_TYPES = [
  ["uint8", 0, 0xff],
  ["int8", -0x80, 0x7f],
  ["uint16", 0, 0xffff],
  ["int16", -0x8000, 0x7fff],
];

function typeOf(n) {
  if (type !== "narrowest") return type;
  const holds = ([, low, high]) => rows.every(({ numbers }) => numbers[n] >= low && numbers[n] <= high);
  return NARROW_TYPES.find(holds)?.[0] ?? "int32";
}

const Avatar = schema(Object.fromEntries(names.map((name, n) => [name, t[typeOf(n)]()])), "Avatar");
const World = schema({ avatars: t.map(Avatar) }, "World");
Encoder.BUFFER_SIZE = 1 << 20;

// A game names each field, which is quicker than looking it up by a string.
const assign = new Function("avatar", "numbers", names.map((name, n) => `avatar.${name} = numbers[${n}];`).join(""));

function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Returns the least seconds for a tick, by the rule of result.go, and what the work gave. */
function fastest(work) {
  let least = Infinity;
  let result;
  const began = cpuMilliseconds();
  for (let run = 0; run < 10 && cpuMilliseconds() - began < 3000; run++) {
    const start = cpuMilliseconds();
    result = work();
    least = Math.min(least, cpuMilliseconds() - start);
  }
  return [least / 1000 / ticks.length, result];
}

const [encode, { world, patches }] = fastest(() => {
  const world = new World();
  const encoder = new Encoder(world);
  const patches = ticks.map((tick) => {
    for (const id of tick.gone ?? []) world.avatars.delete(String(id));
    for (const { key, numbers } of tick.rows) {
      let avatar = world.avatars.get(key);
      if (!avatar) {
        avatar = new Avatar();
        world.avatars.set(key, avatar);
      }
      assign(avatar, numbers);
    }
    const patch = new Uint8Array(encoder.encode());
    encoder.discardChanges();
    return patch;
  });
  return { world, patches };
});

const [decode, state] = fastest(() => {
  const decoder = new Decoder(new World());
  for (const patch of patches) decoder.decode(patch);
  return decoder.state;
});
assert.deepEqual(state.toJSON(), world.toJSON());

const bits = (8 * patches.reduce((bytes, patch) => bytes + patch.length, 0)) / rows.length;
console.log(JSON.stringify({ encode, decode, bits }));
