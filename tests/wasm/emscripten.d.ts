// What Emscripten gives to packages/wasm/node-sync.js.
export {};

declare global {
  function addToLibrary(functions: Record<string, unknown>): void;
  const FS: { getStreamChecked(fd: number): { nfd: number } };
  const fs: typeof import("node:fs");
}
