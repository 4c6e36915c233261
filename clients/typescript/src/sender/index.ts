/** The sender of snapshots, for Node. It is mlreckon's Go, compiled to WebAssembly. */
export { Learner } from "./learner.js";
export type { Observation } from "./observation.js";
export { type Peer, type PeerStats, sequence } from "./peer.js";
export type { Recorder } from "./recorder.js";
export { Sender, type SenderOptions } from "./sender.js";
