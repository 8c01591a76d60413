# bench.tcl DIRECTORY PYTHON EXTENSION: makes GCIDE as `make bench` does, and runs bench.py under wine.

package require sqlite3
lassign $argv WORK python extension
set here [file dirname [info script]]
source $here/../bench/measure.tcl
source $here/../bench/corpora.tcl
file mkdir $WORK

# There, Python can write to a pipe but not to a file.
set status [catch {
    exec wine $python $here/bench.py Z:[file normalize $extension] [gcide_database] << {} 2>@1
} output]
puts $output
exit $status
