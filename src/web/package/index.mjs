// The package's entry point. index.d.mts describes it.
export { loadChart } from "./chart.mjs";
export { attachDebugger } from "./debugger.mjs";
export { loadRig } from "./rig.mjs";
export { FLICKS_PER_SECOND } from "./values.mjs";
export { StanceError } from "./wasm.mjs";
