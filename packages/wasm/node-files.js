// Linked into the module for Node, to mend Emscripten's use of real files.
addToLibrary({
  // To SQLite and the C library, an absolute path starts with a slash. So on Windows the current
  // directory is given one, which makes `/C:\notes/a.db` of `a.db`, and `/C:\notes/D:\b.db` of
  // `D:\b.db`. Each system call then starts from the last drive or share.
  $readWindowsPaths__deps: ["$FS", "$SYSCALLS"],
  $readWindowsPaths__postset: "if (process.platform === 'win32') readWindowsPaths();",
  $readWindowsPaths: () => {
    const { getStr, calculateAt } = SYSCALLS;
    /** @param {string} path */
    const fromRoot = (path) => path.replace(/^.*\/(?=[a-z]:|\\\\)/i, "");
    FS.cwd = () => `/${process.cwd()}`;
    SYSCALLS.getStr = (pointer) => fromRoot(getStr(pointer));
    SYSCALLS.calculateAt = (...parts) => fromRoot(calculateAt(...parts));
  },

  // Emscripten's own fsync does nothing, so a power cut could lose a commit or spoil the database.
  fd_sync__deps: ["$FS", "$readWindowsPaths"],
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
