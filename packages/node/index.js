"use strict";

const path = require("node:path");

/** @type {typeof import("sqlite-invindex").getLoadablePath} */
function getLoadablePath() {
  return path.join(__dirname, "invindex.so");
}

/** @type {typeof import("sqlite-invindex").load} */
function load(db) {
  db.loadExtension(getLoadablePath());
}

module.exports = { getLoadablePath, load };
