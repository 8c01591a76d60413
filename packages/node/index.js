"use strict";

const fs = require("node:fs");
const path = require("node:path");

const GLOB_SYNTAX = /[\\*?!()[\]{}]/g;

// SQLite takes the entry point's name from what stands before the first dot.
const LIBRARY_NAME = /^invindex\.(.+)\.(?:so|dylib|dll)$/;
/** @type {Record<string, string>} */
const TARGET_WORDS = { darwin: "macos", win32: "windows", x64: "x86_64" };

/** This process's platform, as `make dist` names it. */
function currentTarget() {
  const { platform, arch } = process;
  if (platform !== "linux") return [platform, arch].map((w) => TARGET_WORDS[w] ?? w).join("-");
  const machine = arch === "arm64" ? "aarch64" : (TARGET_WORDS[arch] ?? arch);
  return `${runsOnGlibc() ? "linux" : "musl"}-${machine}`;
}

function runsOnGlibc() {
  const report = /** @type {any} */ (process.report);
  const { excludeNetwork } = report;
  report.excludeNetwork = true; // or it looks up the name of each open socket's peer
  try {
    return "glibcVersionRuntime" in report.getReport().header;
  } finally {
    report.excludeNetwork = excludeNetwork;
  }
}

function findLibrary() {
  const target = currentTarget();
  const libraries = fs.readdirSync(__dirname).filter((name) => LIBRARY_NAME.test(name));
  const targets = libraries.map((name) => name.replace(LIBRARY_NAME, "$1"));
  if (!targets.includes(target)) {
    throw new Error(
      `this sqlite-invindex package has no extension for ${target}, only for ${targets.join(", ")}`,
    );
  }
  return path.join(__dirname, libraries[targets.indexOf(target)]);
}

/** @type {string | undefined} */
let loadablePath;

/** @type {typeof import("sqlite-invindex").getLoadablePath} */
function getLoadablePath() {
  return (loadablePath ??= findLibrary());
}

/** @type {typeof import("sqlite-invindex").load} */
function load(db) {
  db.loadExtension(getLoadablePath());
}

/** @type {typeof import("sqlite-invindex").ownTables} */
function ownTables(db) {
  const query = fs.readFileSync(path.join(__dirname, "own-tables.sql"), "utf8");
  const rows = /** @type {{ name: string }[]} */ (db.prepare(query).all());
  return rows.map((row) => row.name);
}

/** @type {typeof import("sqlite-invindex").drizzleKitConfig} */
function drizzleKitConfig(Driver, url) {
  loadBeforeFirstStatement(Driver);
  const names = ownTablesInFile(Driver, url.replace(/^file:/, ""));
  const tablesFilter = names.map((name) => "!" + name.replace(GLOB_SYNTAX, "\\$&"));
  return { dialect: "sqlite", dbCredentials: { url }, tablesFilter };
}

/**
 * Does not create the file: `drizzle-kit generate` needs no database.
 * @param {import("sqlite-invindex").Driver} Driver
 * @param {string} file
 */
function ownTablesInFile(Driver, file) {
  if (!fs.existsSync(file)) return [];
  const db = new Driver(file);
  try {
    return ownTables(db);
  } finally {
    db.close();
  }
}

/**
 * drizzle-kit has no hook for its connection, but it runs its configuration in the same process.
 * @param {import("sqlite-invindex").Driver} Driver
 */
function loadBeforeFirstStatement({ prototype }) {
  const { prepare } = prototype;
  const loaded = new WeakSet();
  prototype.prepare = function (sql) {
    if (!loaded.has(this)) {
      load(this);
      loaded.add(this);
    }
    return prepare.call(this, sql);
  };
}

module.exports = { drizzleKitConfig, getLoadablePath, load, ownTables };
