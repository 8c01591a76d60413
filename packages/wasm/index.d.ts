// The common parts of SQLite's JavaScript API. https://sqlite.org/wasm describes all of it.

export type Value = null | number | bigint | string | Uint8Array;
export type Bindings = Value | Value[] | Record<string, Value>;

export interface Statement {
  bind(values: Bindings): this;
  step(): boolean;
  stepReset(): this;
  get(column: number): Value;
  reset(clearBindings?: boolean): this;
  finalize(): number | undefined;
}

/** A connection, which already has invindex. */
export interface Database {
  pointer: number;
  exec(sql: string, options?: { bind?: Bindings }): this;
  exec(options: { sql: string; bind?: Bindings; [option: string]: unknown }): unknown;
  prepare(sql: string): Statement;
  selectValue(sql: string, bind?: Bindings): Value | undefined;
  selectValues(sql: string, bind?: Bindings): Value[];
  selectArray(sql: string, bind?: Bindings): Value[] | undefined;
  selectArrays(sql: string, bind?: Bindings): Value[][];
  selectObject(sql: string, bind?: Bindings): Record<string, Value> | undefined;
  selectObjects(sql: string, bind?: Bindings): Record<string, Value>[];
  transaction<Result>(work: (db: this) => Result): Result;
  changes(): number;
  close(): void;
}

export type DatabaseClass = new (filename?: string, flags?: string) => Database;

/** Databases in a browser's origin-private file system. */
export interface Pool {
  OpfsSAHPoolDb: DatabaseClass;
  importDb(filename: string, bytes: Uint8Array | ArrayBuffer): number;
  exportFile(filename: string): Uint8Array;
  getFileNames(): string[];
  unlink(filename: string): boolean;
}

export interface SQLite {
  version: { libVersion: string };
  oo1: { DB: DatabaseClass; OpfsDb?: DatabaseClass };
  /** Only in a browser's worker. */
  installOpfsSAHPoolVfs(options?: { name?: string; directory?: string }): Promise<Pool>;
  capi: Record<string, any>;
  wasm: Record<string, any>;
}

export default function sqlite3InitModule(options?: Record<string, unknown>): Promise<SQLite>;
