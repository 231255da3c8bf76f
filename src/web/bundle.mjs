// Bundles the viewer into the C file that the command is linked with: bundle.mjs RUNTIME.wasm OUT.c
import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const VIEWER = "src/web/viewer";
const [binary, output] = process.argv.slice(2);

/** Gives the module that holds the WebAssembly, which is not among the sources. @type {import("esbuild").Plugin} */
const findBinary = {
  name: "binary",
  setup(builder) {
    builder.onResolve({ filter: /\/binary\.mjs$/ }, () => ({ path: "binary", namespace: "wasm" }));
    builder.onLoad({ filter: /^binary$/, namespace: "wasm" }, async () => ({
      contents: `export const WASM_BASE64 = "${await readFile(binary, "base64")}";`,
    }));
  },
};

/** A comment with the licence of each npm package among the files. @param {string[]} files */
async function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const comment = async (/** @type {string} */ folder) =>
    `/* ${folder.split("node_modules/").at(-1)}\n\n${await readFile(`${folder}/LICENSE`, "utf8")}*/\n`;
  return (await Promise.all([...folders].map(comment))).join("");
}

/** @param {string} entry @param {import("esbuild").BuildOptions} options */
async function bundle(entry, options = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [`${VIEWER}/${entry}`],
    bundle: true,
    minify: true,
    format: "esm",
    legalComments: "none",
    plugins: [findBinary],
    ...options,
    metafile: true,
    write: false,
  });
  return (await licencesOf(Object.keys(metafile.inputs))) + outputFiles[0].text;
}

/** @param {string} name @param {string} text */
function defineArray(name, text) {
  const numbers = Buffer.from(`${text}\0`).join(",");
  return `const unsigned char ${name}[] = {\n${numbers.replace(/.{100}\d*,/g, "$&\n")}};\n`;
}

const [style, script, model] = await Promise.all([
  bundle("page.css"),
  bundle("main.mjs"),
  bundle("character/model.mjs", { format: "iife", globalName: "stanceModel" }),
]);
const page = (await readFile(`${VIEWER}/page.html`, "utf8"))
  .replace("/* STYLE */", () => style)
  .replace("/* SCRIPT */", () => script);
await writeFile(output, defineArray("viewer_page", page) + defineArray("viewer_model_script", model));
