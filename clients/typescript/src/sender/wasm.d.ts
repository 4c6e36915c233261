/** The sender's WebAssembly, which build.js writes. It is a module, so that a bundler takes it along. */
export declare const GZIPPED_BASE64: string;
