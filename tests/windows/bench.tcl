# bench.tcl DIRECTORY PYTHON EXTENSION: makes GCIDE as `make bench` does, and runs bench.py under wine.

package require sqlite3
lassign $argv WORK python extension
set here [file dirname [info script]]
source $here/../bench/measure.tcl
source $here/../bench/corpora.tcl
file mkdir $WORK

# There, each of Python's streams must be a pipe.
set status [catch {
    exec true | wine $python $here/bench.py Z:[file normalize $extension] [gcide_database] 2>@1
} output]
puts $output
exit $status
