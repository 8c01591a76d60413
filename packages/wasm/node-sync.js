// Linked into the module for Node. Emscripten's own fsync does nothing to a real file, so a power cut
// could lose a commit or spoil the database.
addToLibrary({
  fd_sync__deps: ["$FS"],
  /** @param {number} fd */
  fd_sync: (fd) => {
    const WASI_IO_ERROR = 29;
    try {
      fs.fsyncSync(FS.getStreamChecked(fd).nfd);
      return 0;
    } catch {
      return WASI_IO_ERROR;
    }
  },
});
