// The build writes binary.mjs.

/** The WebAssembly module, in Base64. */
export const WASM_BASE64: string;
