// Headless Chromium, on a loopback server of static files.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };

/** @param {string} directory @param {string} first the page to open */
export async function openPage(directory, first) {
  const server = http.createServer((request, response) => {
    const file = path.join(directory, new URL(request.url ?? "", "http://127.0.0.1").pathname);
    const type = TYPES[path.extname(file)];
    if (type && fs.existsSync(file)) response.setHeader("Content-Type", type).end(fs.readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const browser = await createRequire(import.meta.url)(`${ROOT}/tests/search-page/harness.js`).launch();
  const page = await browser.newPage();
  page.on("pageerror", console.error);
  await page.goto(`http://127.0.0.1:${port}${first}`);
  return { page, close: () => browser.close().then(() => server.close()) };
}
