// What `stance view` writes into the page. src/diagram/viewer/ makes it.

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
  /** With the children that have a `chance` or a `score`. */
  initial: number[];
  /** Which of those its parent goes by, if it has one itself or is entered when no child is picked. */
  pickedBy: "chance" | "score" | "";
  isParallel: boolean;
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
  /** "turns" is a `when` without a target. */
  trigger: "when" | "turns" | "event" | "marker" | "done" | "after" | "every";
  events: number[];
  marker?: string;
  /** The only one whose marker it hears. */
  layer?: string;
  /** Among the terms. */
  guard?: number;
  place: Lines;
}

/** A guard, or a part of one: a constant, a parameter, a query, or an operation on earlier terms. */
export interface Term {
  text: string;
  /** The `let` that it is written as. */
  alias?: string;
  type: "bool" | "int" | "float" | "duration" | "enum";
  enumeration?: number;
  cell?: string;
  parameter?: number;
  /** The method of an instance that reads it, given `name` and `layer`, or the state with the number `state`. */
  query?: "get" | "in" | "elapsed" | "finished" | "progress" | "remaining" | "playing" | "during" | "running";
  name?: string;
  layer?: string;
  state?: number;
  operands?: number[];
  /** One for all operands, or one to join each operand to the result so far. */
  opcodes?: number[];
  logic?: "and" | "or" | "not";
}

export interface Axis {
  label: string;
  /** The index of the value that it is, or -1 for any other expression. */
  value: number;
}

export interface Facing {
  name: string;
  axes: Axis[];
  sectors: number;
  deadzone: number;
}

export interface DrawnClip {
  name: string;
  markers: string[];
  windows: string[];
  /** The number of its art file, if that can be drawn. */
  art?: number;
  /** In glTF: its number in the file, and the bone whose motion became its travels. */
  animation?: number;
  root?: string;
}

/** An art file. Contents are in Base64. */
export interface Art {
  format: "gltf" | "sheet" | "aseprite";
  name: string;
  /** Not of a sheet. */
  bytes?: string;
  /** The images and buffers that it names, by URI; of a sheet, its image. */
  named?: [string, string][];
  /** Of a sheet: x, y, width and height in the image; x and y in the sprite; and the sprite's size, or zeros. */
  frames?: number[][];
  /** Why some of it is missing. */
  trouble?: string;
}

export interface Blend {
  name: string;
  axes: Axis[];
  nodes: { name: string; at: [number, number] }[];
}

/** A chart. */
export interface ViewerData {
  /** The path by which the scenario reloads it. */
  reloadedAs?: string;
  files: { name: string; text: string }[];
  states: DrawnState[];
  transitions: DrawnTransition[];
  terms: Term[];
  /** The members of each. */
  enums: string[][];
  art: Art[];
  clips: DrawnClip[];
  blends: Blend[];
  facings: Facing[];
  /** All that the chart declares. */
  names: string[];
  constants: { name: string; value?: boolean | number | string; flicks?: string }[];
  /** For each value, the least and the greatest number that the chart compares it with, and 0. */
  ranges: [number, number][];
  /** In Base64. */
  table: string;
}

export interface PageData {
  /** The chart, then each that the scenario reloads. */
  versions: ViewerData[];
  /** `stance debug` serves the page, and then its charts. */
  live?: boolean;
  scenario?: { name: string; text: string };
}
