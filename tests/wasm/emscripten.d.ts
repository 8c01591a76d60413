// What Emscripten gives to packages/wasm/node-files.js.
export {};

declare global {
  function addToLibrary(functions: Record<string, unknown>): void;
  const FS: { cwd(): string; getStreamChecked(fd: number): { nfd: number } };
  const SYSCALLS: {
    getStr(pointer: number): string;
    calculateAt(directory: number, path: string, mayBeEmpty?: boolean): string;
  };
  const fs: typeof import("node:fs");
}
