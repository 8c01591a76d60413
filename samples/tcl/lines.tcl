# Prints the inverted index of a directory.

package require sqlite3

if {$argc != 2} {
    puts stderr "usage: tclsh lines.tcl EXTENSION DIRECTORY"
    exit 2
}
lassign $argv extension directory

sqlite3 db :memory:
db enable_load_extension 1
db eval {SELECT load_extension($extension)}
db enable_load_extension 0

# Options cannot be bound; %Q quotes the name.
db eval [db onecolumn {
    SELECT format('CREATE VIRTUAL TABLE idx USING invindex(dir=%Q)', $directory)
}]
db eval {SELECT invindex_views('idx')}
db eval {SELECT line FROM idx_lines} {
    puts $line
}
