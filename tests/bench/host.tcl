# Indexes GCIDE with invindex and with FTS5, in the tclsh that runs this, and prints the ratio.
#
#   tclsh tests/bench/host.tcl DIRECTORY EXTENSION

package require sqlite3
encoding system utf-8

lassign [lmap path $argv {file normalize $path}] WORK EXTENSION
file mkdir $WORK
foreach file {measure corpora builds} {
    source [file dirname [info script]]/$file.tcl
}

proc open_database {name path} {
    open_plain $name $path
    $name eval {SELECT load_extension($::EXTENSION)}
}

set GOAL 3
set gcide [gcide_database]
set times [alternate_warm {
    ours {build_table_ours $WORK/host-ours.db $gcide}
    fts5 {build_table_fts5 $WORK/host-fts5.db $gcide}
}]
require_similar_tokens
lassign [dict values $times] ours fts5
set ratios [lsort -real [ratios $fts5 $ours]]
puts [format {GCIDE: invindex %.2f s, FTS5 %.2f s; %.1f times as fast (%.1f to %.1f). The goal is %d.} \
    [median $ours] [median $fts5] [median $ratios] [lindex $ratios 0] [lindex $ratios end] $GOAL]
exit [expr {[median $ratios] < $GOAL}]
