import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

import { type Observation, Sender } from "../src/sender/index.js";
import { ROOT } from "./transcript.js";

export const TICK = 50;
export const FIELDS = "pos=0.02,facing=1.40625";

/** Returns a seeded source of numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Returns a source of ticks of synthetic avatars that run, turn, climb and rest, from a square 100 units wide. */
export function liveCrowd(seed: number, avatars: number): () => Observation[] {
  const random = seeded(seed);
  const runners = Array.from({ length: avatars }, () => {
    return { pos: { x: 100 * random(), y: 100 * random(), z: 0 }, facing: 6 * random(), speed: 0.3, turn: 0, climb: 0 };
  });
  return () =>
    runners.map((r, id) => {
      if (random() < 0.05) {
        const moves = Number(random() < 0.85);
        [r.speed, r.turn, r.climb] = [0.3 * moves, 0.3 * moves * (random() - 0.5), 0.1 * moves * (random() - 0.5)];
      }
      r.facing += r.turn;
      r.pos = {
        x: r.pos.x + r.speed * Math.cos(r.facing),
        y: r.pos.y + r.speed * Math.sin(r.facing),
        z: r.pos.z + r.climb,
      };
      return { id, pos: r.pos, facing: r.facing };
    });
}

export function crowd(seed: number, avatars: number, ticks: number): Observation[][] {
  return Array.from({ length: ticks }, liveCrowd(seed, avatars));
}

/** Returns a new folder outside the clone, which is removed when the process ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "mlreckon-"));
  process.on("exit", () => {
    rmSync(folder, { recursive: true });
  });
  return folder;
}

/** Returns a program's path, if it is on PATH. */
export function findProgram(name: string): string | undefined {
  return process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

export function goRun(command: string, args: readonly string[], input = ""): string {
  return execFileSync("go", ["run", command, ...args], {
    cwd: ROOT,
    input,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 2 ** 30,
  });
}

export interface Trained {
  readonly recording: string;
  readonly folder: string;
  readonly model: Buffer;
  readonly clientFile: Buffer;
}

/** Records some ticks, and trains an entropy model on the recording. */
export async function train(ticks: readonly Observation[][]): Promise<Trained> {
  const folder = scratch();
  const recording = join(folder, "play.csv");
  const sender = new Sender({ fields: FIELDS, tick: TICK });
  sender.record(recording);
  for (const [tick, observations] of ticks.entries()) sender.tick(tick * TICK, observations);
  await sender.close();
  goRun("./cmd/mlreckon", ["train", recording, "--model", "entropy", "--out", folder]);
  const read = (name: string) => readFileSync(join(folder, name));
  return { recording, folder, model: read("entropy.mlreckon"), clientFile: read("entropy.client") };
}
