# Indexes GCIDE in the WebAssembly build with invindex and with FTS5, by turns, in memory.
#
#   WASM_HOST=node tclsh tests/wasm/bench.tcl DIRECTORY

package require sqlite3
set HERE [file dirname [file normalize [info script]]]
set WORK [file normalize [lindex $argv 0]]
file mkdir $WORK
foreach file {../bench/measure ../bench/corpora bridge/connection} {
    source -encoding utf-8 $HERE/$file.tcl
}

set TARGET 2

proc build {sql} {
    db eval {DROP TABLE IF EXISTS idx; DROP TABLE IF EXISTS fts}
    seconds {db eval "BEGIN; $sql; COMMIT"}
}

proc build_ours {} {
    set time [build {CREATE VIRTUAL TABLE idx USING invindex(source=entries, text=body)}]
    set ::our_tokens [db onecolumn {SELECT tokens FROM idx_info}]
    return $time
}

proc build_fts5 {} {
    build {
        CREATE VIRTUAL TABLE fts USING fts5(body, content='');
        INSERT INTO fts(rowid, body) SELECT id, body FROM entries
    }
}

set channel [open [gcide_database] rb]
wasm::open db :memory:
db deserialize [read $channel]
close $channel

set times [alternate_warm {ours build_ours fts5 build_fts5}]
db eval {CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab(main, fts, row)}
set their_tokens [db onecolumn {SELECT total(cnt) FROM vocabulary}]
require {abs($our_tokens / $their_tokens - 1) < 0.01} "both sides index the same text"
dict with times {}
set ratio [median [ratios $fts5 $ours]]
puts [format "%s: invindex %.2f s, FTS5 %.2f s, %.1f times as fast (the target is %d)" \
    $env(WASM_HOST) [median $ours] [median $fts5] $ratio $TARGET]
exit [expr {$ratio < $TARGET}]
