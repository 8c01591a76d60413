/** A connection that can load extensions, such as better-sqlite3's. */
export interface Database {
  loadExtension(path: string): unknown;
}

/** The absolute path of the extension. Throws if the package has none for this platform. */
export function getLoadablePath(): string;

/** Adds invindex to a connection. */
export function load(db: Database): void;

/** A connection that can run a query. */
export interface Queryable {
  prepare(sql: string): { all(): unknown[] };
}

/** The sorted names of the indexes in `main`, and of the tables and views that they made. */
export function ownTables(db: Queryable): string[];

/** The class that better-sqlite3 exports. */
export interface Driver {
  new (path: string): Queryable & { close(): unknown };
  prototype: Database & Queryable;
}

/**
 * The part of drizzle.config.ts that names the database and hides the tables of invindex. It also
 * changes `driver`, so that each of its connections in this process loads invindex.
 */
export function drizzleKitConfig(
  driver: Driver,
  url: string,
): { dialect: "sqlite"; dbCredentials: { url: string }; tablesFilter: string[] };
