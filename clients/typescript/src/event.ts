import type { NewBytes } from "./bytes.js";

/** An entity spawned or came into view, or else it was removed, left the view or timed out. */
export interface EntityEvent {
  readonly kind: "appeared" | "went";
  /** Of its snapshot, in milliseconds on the sender's clock. */
  readonly time: number;
  readonly id: bigint;
  readonly class: number;
}

/** The server sent some bytes. */
export interface Message {
  readonly kind: "message";
  /** Of its snapshot, in milliseconds on the sender's clock. */
  readonly time: number;
  readonly data: NewBytes;
}

/** Something that a view has reached. */
export type ViewEvent = EntityEvent | Message;
