// What JavaScript knows of the headers' structs and constants is put to the compiler as assertions.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BUILD, runtime } from "./tools.mjs";

const PACKAGE = join(BUILD, "web/package");
const part = (name) => import(pathToFileURL(join(PACKAGE, `${name}.mjs`)));
const { FLAGS, ITEM_KINDS, ...structs } = await part("structs");
const internals = await part("wasm");

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const numbered = (prefix, names, first = 0) => names.map((name, i) => `${prefix}${name.toUpperCase()} == ${first + i}`);

function claimsOf([name, { offsets, size }]) {
  const type = name === "LOAD_ERROR" ? "stance_error" : `stance_${name.toLowerCase()}`;
  // A report's `instance` is a struct, whose three fields JavaScript lists.
  const fieldOf = (field) =>
    name === "REPORT" && /^(?:group|slot|generation)$/.test(field) ? `instance.${field}` : snakeCase(field);
  const places = Object.entries(offsets).map(([field, offset]) => `offsetof(${type}, ${fieldOf(field)}) == ${offset}`);
  return [...places, `sizeof(${type}) ${name === "GROUP_OPTIONS" ? ">=" : "<="} ${size}`];
}

test("each struct and constant is as the headers have it", async () => {
  const claims = [
    ...Object.entries(structs).flatMap(claimsOf),
    ...Object.entries(FLAGS).map(([name, bit]) => `STANCE_IS_${name.toUpperCase()} == ${bit}`),
    ...numbered("STANCE_ITEM_", ITEM_KINDS),
    ...numbered("STANCE_REPORT_", (await part("reports")).REPORT_KINDS),
    ...numbered("STANCE_", (await part("values")).VALUE_TYPES),
    ...numbered("STANCE_ERROR_", internals.ERROR_CODES, 1),
  ];
  const input = `#include <stance/record.h>\n${claims.map((claim) => `_Static_assert(${claim}, "");\n`).join("")}`;
  const options = ["--target=wasm32", "-ffreestanding", "-fsyntax-only", "-Iinclude", "-xc", "-"];
  const { status, stderr } = spawnSync(process.env.WASM_CC ?? "clang", options, { input, encoding: "utf8" });
  assert.deepEqual([status, stderr], [0, ""]);
});

test("each function that JavaScript calls is in the WebAssembly", async () => {
  await runtime.loadRig();
  const sources = readdirSync(PACKAGE).map((file) => readFileSync(join(PACKAGE, file), "utf8"));
  const called = sources.flatMap((source) => source.match(/(?<=wasm\.)(?:stance|web)_\w+/g) ?? []);
  assert.ok(called.length > 50);
  assert.deepEqual(
    called.filter((name) => !internals.wasm[name]),
    [],
  );
});
