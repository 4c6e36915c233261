/** The snapshot receiver, for browsers and Node. It opens no socket and reads no clock. */
export type { Bytes } from "./bytes.js";
export { WireError, type WireErrorCode } from "./errors.js";
export type { EntityEvent, Message, ViewEvent } from "./event.js";
export { Entity, type Quaternion, type Vec } from "./field/entity.js";
export type { EntityClass, Field, Kind } from "./field/layout.js";
export type { Id } from "./id.js";
export { MAX_ACK, MAX_MESSAGE, MAX_PACKET } from "./packet/limits.js";
export { Receiver, type ReceiverOptions, type ReceiverStats } from "./receiver/receiver.js";
export { View, VIEW_SIZE } from "./view.js";
