// samples/search-page, used in a browser as a person would use it.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const http = require("node:http");
const {after, before, test} = require("node:test");
const {setTimeout: sleep} = require("node:timers/promises");
const {isDeepStrictEqual} = require("node:util");
const {NOTES, SCRATCH, database, launch, serve} = require("./harness.js");

let browser;
before(async () => browser = await launch());
after(() => browser.close());

const notes = database("notes #1?.db", NOTES);

// Opens the page of a new server. Neither may raise an error of its own during the test.
async function open(t, ...args) {
  const server = await serve(...args);
  t.after(server.stop);
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", error => errors.push(error));
  t.after(async () => {
    await page.close();
    assert.deepEqual([errors, server.errors()], [[], ""]);
  });
  await page.goto(server.url);
  await page.waitForSelector("#box:focus");
  return {page, server};
}

// Waits until the visible elements have these texts, or their joined text matches a pattern.
async function shows(page, selector, expected) {
  const isPattern = expected instanceof RegExp;
  let texts;
  for (let tries = 0; tries < 400; tries++, await sleep(25)) {
    texts = await page.locator(`${selector}:visible`).allTextContents();
    if (isPattern ? expected.test(texts.join("\n")) : isDeepStrictEqual(texts, expected)) return;
  }
  assert.fail(`${selector} shows ${JSON.stringify(texts)}, not ${expected}`);
}

function directory(name, files) {
  fs.mkdirSync(`${SCRATCH}/${name}`);
  for (const [file, text] of files) fs.writeFileSync(`${SCRATCH}/${name}/${file}`, text);
  return `${SCRATCH}/${name}`;
}

test("a table is searched as one types, and its file stays as it was", async t => {
  const bytes = fs.readFileSync(notes);
  const {page} = await open(t, notes, "--text=title,body");
  await page.keyboard.type("brea");
  await shows(page, "h2", ["Bread", "Compost"]);
  await shows(page, "mark", ["Bread", "bread"]);
  await shows(page, "#message", ["2 results"]);
  await shows(page, "#suggestion", []);
  await page.keyboard.type("d stal");
  await shows(page, "li p", ["Turn the heap weekly. Tea leaves, stems and stale bread all rot well."]);
  await page.reload();
  await shows(page, "#message", ["1 result"]);
  assert.equal(await page.inputValue("#box"), "bread stal");
  await page.fill("#box", "");
  await shows(page, "li", []);
  assert.deepEqual(fs.readFileSync(notes), bytes);
});

test("a slip is forgiven, and the keyboard reaches its correction", async t => {
  const {page} = await open(t, notes, "notes", "--text=title,body");
  await page.keyboard.type("grean tea");
  await shows(page, "#suggestion", ["green tea"]);
  await shows(page, "h2 mark", ["Green", "tea"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(page, "#suggestion", []);
  assert.equal(await page.inputValue("#box"), "green tea");
  await page.keyboard.press("ArrowDown");
  await shows(page, "li:focus h2", ["Green tea"]);
  await page.keyboard.press("/");
  assert.equal(await page.inputValue("#box:focus"), "green tea");
});

test("a directory's results come in pages, which the URL and history keep", async t => {
  const names = Array.from({length: 23}, (_, number) => `${number + 10}.txt`);
  const {page, server} = await open(t, directory(`it's "odd"`, names.map(name => [name, "plum"])));
  await page.fill("#box", "plum");
  await shows(page, "#message", ["23 results"]);
  await shows(page, "h2", names.slice(0, 10));
  await shows(page, "nav > *", ["Page 1 of 3", "Next →"]);
  await page.click("#next");
  await shows(page, "h2", names.slice(10, 20));
  assert.equal(page.url(), server.url + "?q=plum&page=2");
  await page.goBack();
  await shows(page, "h2", names.slice(0, 10));
  await page.goto(server.url + "?q=plum&page=99999999999999999999");
  await shows(page, "h2", names.slice(20));
  await shows(page, "nav > *", ["← Previous", "Page 3 of 3"]);
});

test("a database's own index is found, and followed", async t => {
  const file = database("indexed.db", `${NOTES}
    CREATE VIRTUAL TABLE "my ""idx" USING invindex(source=notes, text='title, body');`);
  const {page} = await open(t, file);
  database("indexed.db", "INSERT INTO notes VALUES (9, 'x', 'Kettle', 'Descale it')");
  await page.fill("#box", "desc");
  await shows(page, "li > *", ["Kettle", "Descale it"]);
});

test("markup in documents, names and queries stays text", async t => {
  const markup = `<img src=x onerror="document.body.remove()"> plum &amp; </p><b>pear</b> jam`;
  const table = database("markup.db", `CREATE TABLE "a ""b"("<i>" TEXT, "it's" TEXT);
    INSERT INTO "a ""b" VALUES ('${markup}', '${markup}');`);
  const name = "<img src=x> plum";
  for (const [path, title] of [[table, markup], [directory("markup", [[name, markup]]), name]]) {
    const {page} = await open(t, path);
    await page.fill("#box", "<img src=x> <b>pear</b> plumm ");
    await shows(page, "#suggestion", /plum\b/);
    await shows(page, "li > *", [title, markup]);
    await page.reload();
    await shows(page, "li > *", [title, markup]);
    assert.equal(await page.locator("img, b, i").count(), 0);
  }
});

test("a late answer does not replace a newer one", async t => {
  const {page} = await open(t, notes, "--text=title,body");
  // The first answer has arrived, so it cannot be cancelled, but is held back from the page.
  await page.evaluate(() => {
    const json = Response.prototype.json;
    Response.prototype.json = async function () {
      const answer = await json.call(this);
      if (this.url.endsWith("mint")) await new Promise(resolve => window.release = resolve);
      return answer;
    };
  });
  await page.fill("#box", "mint");
  await page.waitForFunction(() => window.release !== undefined);
  await page.fill("#box", "dough");
  await shows(page, "h2", ["Bread"]);
  await page.evaluate(() => window.release());
  assert.deepEqual(await page.locator("h2").allTextContents(), ["Bread"]);
});

test("errors are messages, and the page goes on working", async t => {
  const path = directory("changing", [["a", "plum jam"], ["<b>", "plum pie"]]);
  const {page, server} = await open(t, path);
  fs.writeFileSync(`${path}/<b>`, "plum crumble");
  await page.fill("#box", "plum");
  await shows(page, "li .error", /<b>.*refresh/);
  await shows(page, "li p:not(.error)", ["plum jam"]);
  await page.reload();
  await shows(page, "li p", ["plum crumble", "plum jam"]);
  await page.fill("#box", "(".repeat(101) + "plum" + ")".repeat(101));
  await shows(page, "#message.error", /100/);
  await shows(page, "li", []);
  await page.fill("#box", "jam " + "absent ".repeat(70));
  await shows(page, "#message:not(.error)", ["1 result"]);
  server.stop();
  await page.fill("#box", "pie");
  await shows(page, "#message.error", ["The server does not answer."]);
});

test("a request under another site's name is refused", async t => {
  const server = await serve(notes);
  t.after(server.stop);
  const {hostname, port} = new URL(server.url);
  assert.equal(hostname, "127.0.0.1");
  const status = (path, host) => new Promise((resolve, reject) =>
    http.get({hostname, port, path, headers: {host: `${host}:${port}`}},
             response => resolve(response.resume().statusCode)).on("error", reject));
  for (const path of ["/", "/search?q=tea"]) {
    assert.equal(await status(path, "localhost"), 200);
    assert.equal(await status(path, "localhost.invalid"), 403);
  }
  assert.equal(await status("/serve.py", "localhost"), 404);
});

test("what cannot be searched is an error of one line", async () => {
  await assert.rejects(serve(`${SCRATCH}/absent.db`), {message: /^error: .*absent\.db.*\n$/});
  await assert.rejects(serve(notes, "absent"), {message: /^error: .*no table absent\n$/});
  await assert.rejects(serve(notes, "--text=absent"), {message: /^error: .*absent.*\n$/});
});
