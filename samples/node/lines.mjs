// Prints the inverted index of a directory.
import Database from "better-sqlite3";
import { load } from "sqlite-invindex";

if (process.argv.length !== 3) {
  console.error("usage: node lines.mjs DIRECTORY");
  process.exit(2);
}

const db = new Database(":memory:");
load(db);

// Options cannot be bound, so SQLite quotes the name.
const directory = db.prepare("SELECT quote(?)").pluck().get(process.argv[2]);
db.exec(`CREATE VIRTUAL TABLE idx USING invindex(dir=${directory})`);
db.exec("SELECT invindex_views('idx')");
for (const line of db.prepare("SELECT line FROM idx_lines").pluck().iterate()) {
  console.log(line);
}
