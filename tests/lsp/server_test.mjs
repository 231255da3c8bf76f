// What an editor gets from `stance lsp`.
import assert from "node:assert/strict";
import test from "node:test";
import { applyEdits, startEditor, textIn } from "./editor.mjs";

const art = "clips:\n  Armature|Run: {length: 600ms, loop: true}\n  slash: {length: 400ms, markers: {hit: 250ms}}\n";
const shared = "input speed: float\ntemplate swing(motion) { entry play motion }\n";
const files = { "art.yaml": art, "parts/shared.chart": shared };
const opening = `import "parts/shared.chart"
clips from "art.yaml"
enum weapon { sword, bow }
var hp: int = 3
event hurt(amount: int)
signal died
clip idle 1s { window open 0s..50% }
`;
const inIdle = (line) => `${opening}chart hero {
  layer legs {
    state idle {
      ${line}
    }
    state run { state fast }
    state swim { state fast }
  }
}
`;

test("a mistake is underlined in UTF-16 columns, and its quick fix mends it", async (t) => {
  const editor = await startEditor(t);
  const text = "chart c {\r\n  /* 😀é */ state run { after 1s -> rnu }\r\n}\r\n";
  await editor.type("main.chart", text);
  const [error, ...others] = await editor.errors("main.chart");
  assert.deepEqual([error.code, textIn(text, error.range), others], ["unknown-state", "rnu", []]);
  const [fix] = await editor.ask("codeAction", "main.chart", { range: error.range, context: { diagnostics: [error] } });
  await editor.notify("didChange", "main.chart", {
    contentChanges: fix.edit.changes[editor.uri("main.chart")].map(({ range, newText }) => ({ range, text: newText })),
  });
  assert.deepEqual(await editor.errors("main.chart"), []);
});

test("an importer follows the unsaved buffer of its import, and the file once that is closed", async (t) => {
  const editor = await startEditor(t, files);
  const text = inIdle("when speed > 1 -> run");
  await editor.type("main.chart", text);
  await editor.type("parts/shared.chart", "input speed: flaot");
  const [error] = await editor.errors("main.chart");
  assert.equal(textIn(text, error.range), '"parts/shared.chart"');
  assert.equal(error.relatedInformation[0].location.uri, editor.uri("parts/shared.chart"));
  await editor.notify("didClose", "parts/shared.chart");
  assert.deepEqual(await editor.errors("main.chart"), []);
  assert.deepEqual(await editor.diagnostics("parts/shared.chart"), []);
});

test("lint rules are reported as the nearest settings say", async (t) => {
  const editor = await startEditor(t);
  const findings = async () => {
    await editor.type("main.chart", "input idle: bool\ninput spare: bool // stance: allow unused\nchart c {}");
    return (await editor.diagnostics("main.chart")).map(({ code, severity, range }) => [code, severity, range.start.line]);
  };
  assert.deepEqual(await findings(), [["unused", 2, 0]]);
  editor.save(".stance.yaml", "rules: {unused: error}");
  assert.deepEqual(await findings(), [["unused", 1, 0]]);
  editor.save(".stance.yaml", "rules: {unusde: off}");
  await findings();
  assert.match((await editor.errors("main.chart"))[0].message, /^in \.stance\.yaml: .*unusde/);
});

test("a changed art file is read again", async (t) => {
  const editor = await startEditor(t, files);
  await editor.type("main.chart", inIdle("entry play jump"));
  assert.equal((await editor.errors("main.chart")).length, 1);
  editor.save("art.yaml", `${art}  jump: {length: 1s}\n`);
  await editor.connection.sendNotification("workspace/didChangeWatchedFiles", { changes: [] });
  assert.deepEqual(await editor.errors("main.chart"), []);
});

test("completion offers just what fits, in a half-typed statement", async (t) => {
  const editor = await startEditor(t, files);
  const states = "idle legs legs.run.fast legs.swim.fast run swim";
  const cases = [
    ["when speed > 1 -> §", `${states} reenter`],
    ["when speed > 1 -> r§\n after 1s -> run", `${states} reenter`],
    ["when in(§", states],
    ["when true -> run.§", "fast"],
    ["when hp == weapon.§", "bow sword"],
    ["entry play §", '"Armature|Run" idle slash'],
    ['entry play "Arm§', '"Armature|Run" idle slash'],
    ["entry play idle §", "ease fade from on pace restart speed sync"],
    ["entry stop on §", "base legs"],
    ["on §", "hurt done marker"],
    ["on marker §", "base hit legs"],
    ["when during(§) -> run", "base legs open"],
    ["on hurt { emit § }", "died"],
    ["exit { if true {} else { § } }", "hp clear emit fade if play raise start stop use"],
    ["use §", "swing"],
    ["state §", ""],
    ["// when true -> §", ""],
  ];
  for (const [line, expected] of cases) {
    const offers = (await editor.askAt("completion", inIdle(line))).toSorted((a, b) => (a.sortText < b.sortText ? -1 : 1));
    assert.equal(offers.map((offer) => offer.textEdit.newText).join(" "), expected, line);
  }
});

test("an event's parameters are offered only in its own transitions", async (t) => {
  const editor = await startEditor(t, files);
  const labels = async (line) => (await editor.askAt("completion", inIdle(line))).map((offer) => offer.label);
  assert.ok((await labels("on hurt { hp -= § }")).includes("amount"));
  assert.ok((await labels("when §")).includes("speed"));
  assert.ok(!(await labels("when §")).includes("amount"));
});

test("a definition is found across imports", async (t) => {
  const editor = await startEditor(t, files);
  const place = await editor.askAt("definition", inIdle("when spe§ed > 1 -> run\nwhen"));
  assert.deepEqual([place.uri, textIn(shared, place.range)], [editor.uri("parts/shared.chart"), "speed"]);
  assert.equal((await editor.askAt("definition", 'import "parts/§shared.chart"')).uri, editor.uri("parts/shared.chart"));
});

test("a name is understood also where the checker does not look", async (t) => {
  const editor = await startEditor(t, files);
  assert.match((await editor.askAt("hover", inIdle("when §hp >"))).contents.value, /var hp/);
  assert.match((await editor.askAt("hover", "clip a 1s; template unused { entry play §a }")).contents.value, /clip a/);
});

test("hover tells what a name stands for", async (t) => {
  const editor = await startEditor(t, files);
  const cases = [
    ["entry play sl§ash", "clip slash 400ms once {\n  marker hit at 250ms\n}"],
    ["use swing(§idle)", "clip idle 1000ms once {\n  window open 0ms..500ms\n}"],
    ["on marker hit§ -> run", "marker hit\n// in slash at 250ms"],
    ["when §hp > 0 -> run", "var hp: int = 3"],
    ["on hurt { hp -= §amount }", "event hurt(amount: int)"],
    ["after 1s -> swim.§fast", "state legs.swim.fast"],
    ["use §swing(idle)", "template swing(motion)"],
  ];
  for (const [line, expected] of cases)
    assert.equal((await editor.askAt("hover", inIdle(line))).contents.value, `\`\`\`chart\n${expected}\n\`\`\``);
});

const duel = `enum weapon { sword, bow }
input held: weapon
var hp: int
timer cooldown
event light(power: int, reach: float) buffer 1s group attack, heavy(power: int) group attack
clip sway 1s pingpong { marker creak at 10%; window calm 0%..10%; curve grip = 0 at 0%, 1 at -200ms }
template lose(amount) { hp -= amount }
`;
const inDuel = (line) => `${duel}chart duelist { layer arms {\n${line}\n} }`;

test("completion knows timers, groups, one layer's marks and shared parameters", async (t) => {
  const editor = await startEditor(t);
  const labels = async (text) => (await editor.askAt("completion", text)).map((offer) => offer.label).toSorted();
  const cases = [
    [inDuel("entry start §"), "cooldown"],
    [inDuel("entry clear §"), "attack cooldown heavy light"],
    [inDuel("when running(§"), "cooldown"],
    [inDuel("when remaining(§"), "arms base"],
    [inDuel("on marker arms.§"), "creak"],
    [inDuel("when during(arms.§"), "calm"],
    [`${duel}event kick group §`, "attack"],
    ["event group buffer 1s, jab buffer 1s group punch, hook buffer 1s group §", "punch"],
    ["event jab group start, hook group §", "start"],
    ["event jab group group buffer 1s, group buffer 1s, hook group §", "group"],
    ['event jab group "", kick group low, hook group §', "low"],
    [`${duel}event jab group §, hook group "left hand"`, "attack left hand"],
    [`${duel}blend carry by held else §`, "carry sway"],
    [`${duel}clip wave 1s { curve § }`, "grip"],
  ];
  for (const [text, expected] of cases) assert.equal((await labels(text)).join(" "), expected, text);
  const shared = await labels(inDuel("on light, heavy if §"));
  assert.ok(shared.includes("power") && shared.includes("lerp") && !shared.includes("reach"));
  const inTemplate = await labels(`${duel}template more { § }`);
  assert.ok(inTemplate.includes("state") && inTemplate.includes("play") && inTemplate.includes("hp"));
});

test("hover and renaming know timers, groups, curves and shared parameters", async (t) => {
  const editor = await startEditor(t);
  const hovers = [
    [inDuel("entry clear §cooldown"), "timer cooldown"],
    [inDuel("entry clear §attack"), "group attack // of light, heavy"],
    [inDuel("entry clear §heavy"), "event heavy(power: int) group attack"],
    [inDuel("").replace("grip", "§grip"), "curve grip\n// in sway = 0 at 0ms, 1 at 800ms"],
    [
      inDuel("entry play §sway"),
      "clip sway 1000ms pingpong {\n  marker creak at 100ms\n  window calm 0ms..100ms\n  curve grip = 0 at 0ms, 1 at 800ms\n}",
    ],
  ];
  for (const [text, expected] of hovers)
    assert.equal((await editor.askAt("hover", text)).contents.value, `\`\`\`chart\n${expected}\n\`\`\``);
  const line = "on light, heavy if running(cooldown) { use lose(power); clear attack; start cooldown 1s }";
  for (const name of ["power", "attack", "cooldown"]) {
    const { changes } = await editor.askAt("rename", inDuel(line.replace(name, `§${name}`)), { newName: "other" });
    assert.equal(applyEdits(inDuel(line), changes[editor.uri("main.chart")]), inDuel(line).replaceAll(name, "other"));
  }
});

test("references and renaming reach charts that are not open", async (t) => {
  const other = 'import "../parts/shared.chart"\nchart other { when speed > speed -> a; state a }';
  const editor = await startEditor(t, { ...files, "more/other.chart": other, "alone.chart": "input speed: int" });
  const marked = inIdle("when §speed > 1 -> run; entry play idle speed speed");
  assert.equal((await editor.askAt("references", marked, { context: { includeDeclaration: true } })).length, 5);
  assert.equal((await editor.askAt("references", marked, { context: { includeDeclaration: false } })).length, 4);
  assert.equal((await editor.askAt("documentHighlight", marked)).length, 2);
  const { changes } = await editor.askAt("rename", marked, { newName: "top speed" });
  assert.equal(Object.keys(changes).length, 3);
  assert.equal(applyEdits(other, changes[editor.uri("more/other.chart")]), other.replaceAll("speed", '"top speed"'));
  assert.equal(
    applyEdits(marked.replace("§", ""), changes[editor.uri("main.chart")]),
    inIdle('when "top speed" > 1 -> run; entry play idle speed "top speed"'),
  );
});

test("renaming changes one thing, in all its roles", async (t) => {
  const editor = await startEditor(t);
  const cases = [
    "clip a 1s; chart c { state §@ { entry play a; after 1s -> @ } state b { state a } }",
    "chart c { layer @ { entry stop on §@ } when in(@) -> @ }",
    "template t { state @ { after 1s -> §@ } } chart c { state x { use t } state y { use t } initial y.@ }",
    "clip @ 1s; template t(m) { entry play m } chart c { use t(§@) }",
    "clip m 1s; template t(@) { entry play §@ } chart c { use t(m); exit play m }",
    "clip §@ 1s; var a: int; template unused { entry play @; state a { exit a = 1 } } template u(a) { entry play a }",
    "template unused(@) { entry play §@; when @ -> @ } template u(a) { entry play a }",
    "clip x 1s { marker @ at 0s } clip y 1s { marker §@ at 0s } chart c { on marker @ }",
  ];
  for (const marked of cases) {
    const { changes } = await editor.askAt("rename", marked.replaceAll("@", "a"), { newName: "z" });
    const text = marked.replace("§", "");
    assert.equal(applyEdits(text.replaceAll("@", "a"), changes[editor.uri("main.chart")]), text.replaceAll("@", "z"));
  }
});

test("a renaming that would do harm is refused", async (t) => {
  const editor = await startEditor(t, files);
  const cases = [
    [inIdle("after 1s -> §run"), "swim", /would break/],
    [inIdle("entry play §slash"), "cut", /art file/],
    [inIdle("entry stop on §base"), "root", /built in/],
    [inIdle("on hurt if §amount > hp -> run"), "hp", /mean something else/],
    [inIdle("after 1s -> §run"), 'a"b', /quote/],
    ["enum e { x } input v: e; clip §b_x 1s; blend b by v", "c0", /would break/],
  ];
  for (const [marked, newName, reason] of cases) await assert.rejects(editor.askAt("rename", marked, { newName }), reason);
});

test("the outline nests states, also in a file with errors", async (t) => {
  const editor = await startEditor(t, files);
  await editor.type("main.chart", inIdle("when ("));
  const names = (list) => list.map(({ name, children }) => (children.length ? `${name}(${names(children)})` : name)).join(" ");
  assert.equal(
    names(await editor.ask("documentSymbol", "main.chart")),
    "weapon(sword bow) hp hurt died idle(open) hero(legs(idle run(fast) swim(fast)))",
  );
});

test("formatting leaves a file with a syntax error alone", async (t) => {
  const editor = await startEditor(t);
  const text = "chart c{state a\r\nstate b} // é";
  const edits = await editor.askAt("formatting", text);
  assert.equal(applyEdits(text, edits), "chart c {\r\n  state a\r\n  state b\r\n} // é\r\n");
  assert.equal(await editor.askAt("formatting", "chart c{state"), null);
});
