// Serves a folder to this computer alone, since a browser loads no modules from files: serve.mjs FOLDER [PORT]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const [folder, port = "0"] = process.argv.slice(2);
const types = new Map([
  [".html", "text/html"],
  [".js", "text/javascript"],
  [".mjs", "text/javascript"],
]);

const server = createServer(async (request, response) => {
  try {
    // Parsing removes every `..` from the path.
    const path = new URL(request.url ?? "/", "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = await readFile(join(folder, path));
    response.writeHead(200, { "content-type": types.get(extname(path)) ?? "application/octet-stream" }).end(body);
  } catch {
    response.writeHead(404).end();
  }
});
server.listen(Number(port), "127.0.0.1", () => {
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Open http://127.0.0.1:${address.port}/ in a browser. Ctrl-C stops the server.`);
});
