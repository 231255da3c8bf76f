// What `stance debug` and its page say to each other. Messages come from the EventSource `events`, commands are
// posted to `command`, and `versions/N` has the ViewerData of a version. All are relative to the page.

/** As `--format json` prints it. */
export interface Problem {
  file: string;
  line?: number;
  column?: number;
  severity: string;
  message: string;
  help?: string;
}

/** It comes on connecting, and after each saved edit. `files` has the text of each file with a problem. */
export interface ChartMessage {
  kind: "chart";
  chart: number;
  path: string;
  /** The last one without errors. */
  version: number | null;
  problems: Problem[];
  files: Record<string, string>;
}

export interface ListedGroup {
  group: number;
  name: string;
  chartName: string;
  /** Null if its chart was not given to `stance debug`. */
  chart: number | null;
  /** Null if the game's table is none that the debugger has seen. */
  version: number | null;
  count: number;
  /** At most 50, from the slot of the last `list`. */
  instances: { handle: number; slot: number; name: string; states: string }[];
}

export interface ListedGame {
  game: number;
  name: string;
  groups: ListedGroup[];
}

/** Handle 0 is nothing. It comes again for the same handle when the game has reloaded its chart. */
export interface Watching {
  kind: "watching";
  game: number;
  group: number;
  handle: number;
  chart: number | null;
  version: number | null;
}

export type Message =
  | ChartMessage
  | Watching
  | { kind: "games"; games: ListedGame[] }
  | { kind: "record"; game: number; text: string }
  | { kind: "control"; game: number; paused: boolean; held: string[] }
  | { kind: "refused"; game: number; message: string };

export type SentValue = boolean | number | string | { flicks: number };

export type Command = { game: number } & (
  | { do: "watch"; group: number; handle: number }
  | { do: "list"; group: number; slot: number }
  | { do: "push"; group: number }
  | { do: "hold" | "set"; name: string; value: SentValue }
  | { do: "release"; name: string }
  | { do: "send"; name: string; arguments: SentValue[] }
  | { do: "unwatch" | "pause" | "resume" | "step" }
);
