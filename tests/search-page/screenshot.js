// Writes the README's picture of the search page, over samples/notes.sql, to the path given.

const {NOTES, database, launch, serve} = require("./harness.js");

async function main() {
  const server = await serve(database("notes.db", NOTES), "--text=title,body");
  const browser = await launch().catch(error => { server.stop(); throw error; });
  try {
    const page = await browser.newPage({viewport: {width: 736, height: 200}, deviceScaleFactor: 1.5});
    await page.goto(server.url + "?q=" + encodeURIComponent("hot watr"));
    await page.locator("#suggestion").waitFor();
    await page.locator("body").screenshot({path: process.argv[2]});
  } finally {
    server.stop();
    await browser.close();
  }
}

main();
