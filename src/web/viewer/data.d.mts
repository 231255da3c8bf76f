// What `stance view` writes into the page. src/diagram/viewer.c makes it.

/** Lines of one of the files, counted from 1. */
export interface Lines {
  file: number;
  first: number;
  last: number;
}

/** A state or a history. Its place in the list is its id, and it comes before all that it holds. */
export interface DrawnState {
  name: string;
  /** "parallel", "layer", "final", "H", "H*" or "". */
  mark: string;
  details: string;
  initial: number[];
  /** -1 for the chart. */
  parent: number;
  /** Its index in the table, or -1 for a history. */
  number: number;
  place: Lines;
}

export interface DrawnTransition {
  source: number;
  targets: number[];
  label: string;
  place: Lines;
}

export interface Blend {
  name: string;
  /** `value` is the index of the value that the axis is, or -1 for any other expression. */
  axes: { label: string; value: number }[];
  nodes: { name: string; at: [number, number] }[];
}

/** A chart. */
export interface ViewerData {
  /** The path by which the scenario reloads it. */
  reloadedAs?: string;
  files: { name: string; text: string }[];
  states: DrawnState[];
  transitions: DrawnTransition[];
  blends: Blend[];
  constants: { name: string; value?: boolean | number | string; flicks?: string }[];
  /** For each value, the least and the greatest number that the chart compares it with, and 0. */
  ranges: [number, number][];
  table: number[];
  /** Graphviz's diagram, or "". */
  svg: string;
}

export interface PageData {
  /** The chart, then each that the scenario reloads. */
  versions: ViewerData[];
  scenario?: { name: string; text: string };
}
