// Answers the requests of connection.tcl, in Node or in a page. Bytes travel as base64.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {string} base64 */
function bytesOf(base64 = "") {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** @param {Uint8Array} bytes */
function base64Of(bytes) {
  let binary = "";
  for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.subarray(i, i + 8192));
  return btoa(binary);
}

/** @param {string} base64 */
export const textOf = (base64) => decoder.decode(bytesOf(base64));

/** An element of a Tcl list. @param {string} text */
const element = (text) =>
  text.replace(/[\0- "\\{}]/g, (c) => "\\" + c.charCodeAt(0).toString(8).padStart(3, "0")) || "{}";

/** @param {import("sqlite-invindex-wasm").SQLite} sqlite3 */
export function serverOf({ capi, wasm, oo1 }) {
  const c = wasm.exports;
  /** @type {import("sqlite-invindex-wasm").Database[]} */
  const connections = [];
  /** @type {number[]} */
  const hoarded = [];

  /** @param {number} db @param {number} code */
  function check(db, code) {
    if (code === 0 || code === capi.SQLITE_ROW || code === capi.SQLITE_DONE) return code;
    throw Object.assign(new Error(capi.sqlite3_errmsg(db)), { resultCode: code & 0xff });
  }

  /** @param {number} statement @param {number} index @param {string} typed */
  function bind(statement, index, typed) {
    const value = typed.slice(1);
    if (typed[0] === "i") return c.sqlite3_bind_int64(statement, index, BigInt(value));
    if (typed[0] === "r") return c.sqlite3_bind_double(statement, index, Number(value.replace("Inf", "Infinity")));
    const bytes = bytesOf(value);
    const call = typed[0] === "t" ? c.sqlite3_bind_text : c.sqlite3_bind_blob;
    const copy = wasm.allocFromTypedArray(bytes);
    const code = call(statement, index, copy, bytes.length, capi.SQLITE_TRANSIENT);
    wasm.dealloc(copy);
    return code;
  }

  /** @param {number} statement @param {number} column */
  function cell(statement, column) {
    const type = c.sqlite3_column_type(statement, column);
    if (type === capi.SQLITE_NULL) return "n {}";
    if (type === capi.SQLITE_INTEGER) return `i ${c.sqlite3_column_int64(statement, column)}`;
    if (type === capi.SQLITE_FLOAT) return `r ${c.sqlite3_column_double(statement, column).toExponential()}`;
    const start = c.sqlite3_column_blob(statement, column);
    const size = c.sqlite3_column_bytes(statement, column);
    const bytes = wasm.heap8u().subarray(start, start + size);
    return type === capi.SQLITE_BLOB ? `b {${base64Of(bytes)}}` : `t ${element(decoder.decode(bytes))}`;
  }

  /** @param {number} db @param {number} statement @param {number} mostRows @param {string[]} bindings */
  function rowsOf(db, statement, mostRows, bindings) {
    for (let i = 0; i < bindings.length; i += 2) {
      const index = capi.sqlite3_bind_parameter_index(statement, textOf(bindings[i]));
      if (index) check(db, bind(statement, index, bindings[i + 1]));
    }
    const rows = [];
    const columns = () => [...Array(c.sqlite3_column_count(statement)).keys()];
    while (check(db, c.sqlite3_step(statement)) === capi.SQLITE_ROW)
      if (rows.push(columns().map((i) => cell(statement, i)).join(" ")) >= mostRows) break;
    const names = columns().map((i) => element(capi.sqlite3_column_name(statement, i)));
    return rows.length ? `{${names.join(" ")}} {${rows.join(" ")}} ` : "";
  }

  /** @type {Record<string, (db: number, ...words: string[]) => unknown>} */
  const methods = {
    run(db, mostRows, sql, ...bindings) {
      const scope = wasm.scopedAllocPush();
      try {
        const [next, rest] = wasm.scopedAllocPtr(2);
        let results = "";
        wasm.pokePtr(rest, wasm.scopedAllocCString(textOf(sql)));
        while (wasm.peek8(wasm.peekPtr(rest)) && !(results && mostRows === "1")) {
          check(db, c.sqlite3_prepare_v2(db, wasm.peekPtr(rest), -1, next, rest));
          const statement = wasm.peekPtr(next);
          try {
            if (statement) results += rowsOf(db, statement, Number(mostRows), bindings);
          } finally {
            c.sqlite3_finalize(statement);
          }
        }
        return results;
      } finally {
        wasm.scopedAllocPop(scope);
      }
    },
    config: (db, name, value) =>
      capi.sqlite3_db_config(db, capi[`SQLITE_DBCONFIG_${name.toUpperCase()}`], Number(value), 0),
    authorize(db, verdict, action, ...names) {
      /** @type {(context: number, code: number, ...given: string[]) => number} */
      const judge = (_, code, ...given) =>
        code === capi[action] && names.every((name, i) => name === given[i]) ? capi[`SQLITE_${verdict}`] : 0;
      return capi.sqlite3_set_authorizer(db, verdict ? judge : 0, 0);
    },
    // Takes all of the memory but a few mebibytes.
    hoard() {
      for (let block; (block = c.malloc(1 << 20)); ) hoarded.push(block);
      return hoarded.splice(0, 4).map((block) => c.free(block)).length;
    },
    release: () => hoarded.splice(0).map((block) => c.free(block)).length,
    serialize: (db) => base64Of(capi.sqlite3_js_db_export(db)),
    deserialize(db, image) {
      const bytes = bytesOf(image);
      const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_RESIZEABLE;
      const copy = wasm.allocFromTypedArray(bytes);
      return check(db, capi.sqlite3_deserialize(db, "main", copy, bytes.length, bytes.length, flags));
    },
    restore(db, image) {
      const from = new oo1.DB();
      const main = wasm.allocCString("main");
      methods.deserialize(from.pointer, image);
      const backup = c.sqlite3_backup_init(db, main, from.pointer, main);
      c.sqlite3_backup_step(backup, -1);
      const code = c.sqlite3_backup_finish(backup);
      wasm.dealloc(main);
      from.close();
      return check(db, code);
    },
  };

  /** @param {string[]} words */
  function perform([method, first, ...rest]) {
    if (method === "open") return connections.push(new oo1.DB(textOf(rest[0]) || ":memory:", first)) - 1;
    if (method === "write") return capi.sqlite3_js_posix_create_file(textOf(first), bytesOf(rest[0])) ?? "";
    if (method === "close") return connections[Number(first)].close() ?? "";
    return methods[method](connections[Number(first)].pointer, ...rest);
  }

  // Anything but an error of SQLite's, such as a trap, ends the host.
  return (/** @type {string} */ request) => {
    try {
      return `0 {${perform(request.split(" "))}}`;
    } catch (error) {
      const { resultCode, message } = /** @type {Error & { resultCode?: number }} */ (error);
      if (!resultCode) throw error;
      return `${resultCode} ${element(message)}`;
    }
  };
}
