import { close, openSync, writeFile } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";

import { check, go, newHandle, take } from "./library.js";

/** Writes what a sender observes to a file. `Sender.record` makes it. */
export class Recorder {
  readonly #handle = newHandle(this);
  readonly #file: number;
  #writing: Promise<void> | undefined;
  #closing: Promise<void> | undefined;
  #failure: Error | undefined;

  /** @internal */
  constructor(sender: number, path: string) {
    this.#file = openSync(path, "wx");
    check(go.record(sender, this.#handle));
    this.wake();
  }

  /** How many observations were left out, because a write had failed or the disk was 48 MiB behind. */
  get dropped(): number {
    return Number(go.dropped(this.#handle));
  }

  /** Ends the recording once it is written. It rejects if a write failed, which ended the recording there. */
  async close(): Promise<void> {
    await this.stop();
    if (this.#failure !== undefined) throw this.#failure;
  }

  /** @internal Has what was observed written, once the present turn of the event loop is over. */
  wake(): void {
    if (this.#closing === undefined) this.#writing ??= setImmediate().then(() => this.#write());
  }

  /** @internal Is `close` that never rejects. */
  stop(): Promise<void> {
    return (this.#closing ??= this.#finish());
  }

  async #finish(): Promise<void> {
    check(go.stopRecording(this.#handle));
    await this.#writing;
    await this.#write();
    await promisify(close)(this.#file).catch(this.#fail);
  }

  async #write(): Promise<void> {
    for (;;) {
      const text = take(go.recorded(this.#handle));
      if (text.length === 0) break;
      await promisify(writeFile)(this.#file, text).catch(this.#fail);
      check(go.wrote(this.#handle, this.#failure === undefined));
    }
    this.#writing = undefined;
  }

  readonly #fail = (error: Error): void => {
    this.#failure ??= error;
  };
}
