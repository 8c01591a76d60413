# Measures invindex against FTS5 in one process, and writes results.md and results.svg.
#
#   tclsh tests/bench/bench.tcl DIRECTORY ?part ...?

package require sqlite3
encoding system utf-8

set HERE [file dirname [file normalize [info script]]]
set ROOT [file dirname [file dirname $HERE]]
set parts [lassign $argv directory]
file mkdir $directory
set WORK [file normalize $directory]

foreach file {measure corpora report builds search changes live shapes} {
    source $HERE/$file.tcl
}

foreach part [expr {$parts ne {} ? $parts : {linux small lines search lookups memory refresh growth writes shapes}}] {
    bench_$part
}
write_report
