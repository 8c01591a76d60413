// Passes each line of standard input to server.mjs, in the host that WASM_HOST names.

import fs from "node:fs";
import readline from "node:readline";
import { ROOT, openPage } from "../browser.mjs";
import { serverOf, textOf } from "./server.mjs";

async function inNode() {
  const { default: initialize } = await import(`${ROOT}/build/wasm/package/sqlite3-node.mjs`);
  return { ask: serverOf(await initialize()), close() {} };
}

// A page has files of its own. A database is copied there for its first connection, and back after
// its last.
async function inChromium() {
  const { page, close } = await openPage(ROOT, "/tests/wasm/bridge/page.html");
  /** @type {(request: string) => Promise<string>} */
  const send = (request) => page.evaluate(`server.then((ask) => ask(${JSON.stringify(request)}))`);
  /** @type {Map<string, string>} */
  const paths = new Map();
  const isOpen = (/** @type {string} */ path) => [...paths.values()].includes(path);
  const resultOf = (/** @type {string} */ answer) => answer.slice("0 {".length, -1);

  async function ask(/** @type {string} */ request) {
    const [method, first, second] = request.split(" ", 3);
    if (method === "open" && textOf(second).startsWith("/")) {
      const path = textOf(second);
      const name = btoa("/" + encodeURIComponent(path));
      if (!isOpen(path)) await send(`write ${name} ${fs.existsSync(path) ? fs.readFileSync(path, "base64") : ""}`);
      const answer = await send(`open ${first} ${name}`);
      paths.set(resultOf(answer), path);
      return answer;
    }
    const path = method === "close" && paths.get(first);
    if (path && paths.delete(first) && !isOpen(path) && fs.existsSync(path.replace(/[^/]*$/, "")))
      fs.writeFileSync(path, resultOf(await send(`serialize ${first}`)), "base64");
    return send(request);
  }
  return { ask, close };
}

const host = await (process.env.WASM_HOST === "chromium" ? inChromium() : inNode());
try {
  for await (const line of readline.createInterface({ input: process.stdin }))
    process.stdout.write((await host.ask(line)) + "\n");
} finally {
  await host.close();
  process.stdin.destroy();
}
