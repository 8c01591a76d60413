// SQLite's WebAssembly build calls this as it starts. Every connection then has invindex.
#include "invindex.h"

int sqlite3_wasm_extra_init(const char *unused);

int sqlite3_wasm_extra_init(const char *unused) {
    (void)unused;
    return sqlite3_auto_extension((void (*)(void))sqlite3_invindex_init);
}
