import { go, newHandle } from "./library.js";

/**
 * Lets senders share what they learn: give the same one to each, as `learner`. Together they then take the time and
 * memory of one, and a new sender starts with their model. They need the same fields, axes and snapshot rate.
 */
export class Learner {
  readonly #handle = newHandle(this);

  constructor() {
    go.newLearner(this.#handle);
  }

  /** @internal */
  get handle(): number {
    return this.#handle;
  }
}
