/** Why a packet or a model was refused. */
export type WireErrorCode =
  "malformed" | "version" | "no-format" | "other-connection" | "no-base" | "model" | "unread" | "view-delay";

/** A packet or a model was refused. Nothing that is drawn has changed. */
export class WireError extends Error {
  override readonly name = "WireError";

  constructor(
    readonly code: WireErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function noBase(): WireError {
  return new WireError("no-base", "the packet builds on a snapshot that this receiver lacks or has wrong");
}

export function malformed(what = "packet"): WireError {
  return new WireError("malformed", `malformed or truncated ${what}`);
}
