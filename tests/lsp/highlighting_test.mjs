// The editors' grammars colour keywords, and leave alone the names that are spelt like them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { needs } from "../support/skip.mjs";

// The keywords are in capitals.
const samples = [
  "INPUT speed, exit: float // state",
  "EVENT jump BUFFER 100ms",
  "CLIP loop 1s LOOP FRAMES 8 { MARKER hit AT FRAME 2; WINDOW cut 10%..20% }",
  "BLEND move BY speed SMOOTH { walk AT 1 SPEED 2 }",
  "PARALLEL CHART state { LAYER done { DEEP HISTORY on } }",
  "  WHEN exit AND speed > 0.5 -> REENTER final { play = 3; FADE 1s ON legs }",
  '  ENTRY PLAY "a { state" ON legs PACE speed RESTART; EXIT STOP FADE 1s',
  "  ON MARKER hit IF NOT stop { EMIT signal } /* entry */",
  'CLIPS FROM "hero.glb" ROOT "hips"; TIMER start; EVENT dodge BUFFER 1s GROUP action',
  "CLIP sway 1s PINGPONG { CURVE grip = 0 AT 0%, 1 AT 20%; TRAVEL forward = 1 AT FRAME 2 }",
  "BLEND carry BY held FADE 1s EASE SYNC ELSE any { idle AT 0 FREE }",
  "  STATE free { SCORE 1; CHANCE score; WEIGHT aim FADE 1s; ENTRY USE lose(1) }",
  "  WHEN clear { START cooldown 2s; CLEAR action; score = 1; PLAY run SYNC FADE 1s EASE; STOP FADE 1s EASE }",
];

function capitalised(line, isKeyword) {
  return [...line].map((letter, column) => (isKeyword(column) ? letter.toUpperCase() : letter)).join("");
}

test("the TextMate grammar finds the keywords", async () => {
  await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(readFileSync("grammar/vscode/chart.tmLanguage.json", "utf8")),
  }).loadGrammar("source.chart");
  for (const sample of samples) {
    const { tokens } = grammar.tokenizeLine(sample.toLowerCase(), null);
    const scopeAt = (column) => tokens.find((token) => token.endIndex > column).scopes.at(-1);
    assert.equal(capitalised(sample.toLowerCase(), (column) => /^(keyword|storage)/.test(scopeAt(column))), sample);
  }
});

test("the Vim syntax finds the keywords", needs("vim"), () => {
  const groups = `%s/.\\+/\\=join(map(range(1, col("$") - 1), 'synIDattr(synID(line("."), v:val, 1), "name")'), ",")/`;
  for (const sample of samples) {
    const commands = ["set runtimepath^=grammar/vim", "syntax on", `call setline(1, '${sample.toLowerCase()}')`, "setf chart", groups, "print", "quit!"];
    const names = spawnSync("vim", ["-Nesu", "NONE", "-i", "NONE"], { input: commands.join("\n"), encoding: "utf8" }).stdout.split(",");
    const isKeyword = (column) => /Keyword|Declaration|Trigger|Action|Conditional|Operator|Option/.test(names[column]);
    assert.equal(capitalised(sample.toLowerCase(), isKeyword), sample);
  }
});
