import { gunzipSync } from "node:zlib";

import type { NewBytes } from "../bytes.js";
import { wasi } from "./wasi.js";
import { GZIPPED_BASE64 } from "./wasm.js";

/** What cmd/mlreckon-wasm exports. Its comments give the conventions. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  buffer(size: number): number;
  free(handle: number): void;

  newSender(sender: number, optionsSize: number, modelSize: number): number;
  newLearner(learner: number): void;
  model(sender: number): number;
  setModel(sender: number, size: number): number;
  tick(sender: number, now: number, size: number): number;
  remove(sender: number, id: bigint): number;
  broadcast(sender: number, id: bigint, size: number): number;
  join(sender: number, peer: number, reliable: boolean): number;

  packets(peer: number, budget: number): number;
  ack(peer: number, now: number, size: number): number;
  delivered(peer: number, now: number, sequence: number): number;
  setRoundTrip(peer: number, roundTrip: number): number;
  setClientModel(peer: number, id: number): number;
  follow(peer: number, id: bigint): number;
  setRelevant(peer: number, size: number): number;
  own(peer: number, size: number): number;
  send(peer: number, size: number): number;
  relevant(peer: number): number;
  rewind(peer: number, id: bigint, size: number): number;
  stats(peer: number): number;
  leave(peer: number): number;

  record(sender: number, recorder: number): number;
  recorded(recorder: number): number;
  wrote(recorder: number, ok: boolean): number;
  dropped(recorder: number): bigint;
  stopRecording(recorder: number): number;
}

const module = new WebAssembly.Module(gunzipSync(Buffer.from(GZIPPED_BASE64, "base64")));
const imports = { wasi_snapshot_preview1: wasi(module, (): ArrayBuffer => go.memory.buffer) };

/** One instance serves all the senders of a thread. */
export const go = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
go._initialize();

let lastHandle = 0;
const finalizers = new FinalizationRegistry((handle: number) => {
  go.free(handle);
});

/** Returns a handle that is freed with its owner. */
export function newHandle(owner: object): number {
  lastHandle = (lastHandle + 1) | 0;
  finalizers.register(owner, lastHandle);
  return lastHandle;
}

/** Returns the start of the shared buffer, which lasts until the next call. */
export function buffer(size: number): Uint8Array {
  const at = go.buffer(size) >>> 0; // first, as growing replaces the memory's buffer
  return new Uint8Array(go.memory.buffer, at, size);
}

/** Puts a call's bytes in the buffer, and returns their size. */
export function put(bytes: Uint8Array): number {
  buffer(bytes.length).set(bytes);
  return bytes.length;
}

/** Throws the error that a call returned, if any. */
export function check(outcome: number): void {
  if (outcome < 0) throw new Error(new TextDecoder().decode(buffer(~outcome)));
}

/** Returns a copy of a call's result. */
export function take(outcome: number): NewBytes {
  check(outcome);
  return buffer(outcome).slice();
}
