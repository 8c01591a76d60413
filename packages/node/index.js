"use strict";

const fs = require("node:fs");
const path = require("node:path");

const GLOB_SYNTAX = /[\\*?!()[\]{}]/g;

/** @type {typeof import("sqlite-invindex").getLoadablePath} */
function getLoadablePath() {
  return path.join(__dirname, "invindex.so");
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
