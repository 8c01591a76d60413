# Stands in for SQLite's Tcl binding, so that the suite's own files test the WebAssembly build.

source -encoding utf-8 [file join [file dirname [info script]] connection.tcl]

namespace eval wasm {
    # These cases need a directory; in live.test, a connection without invindex, or blob handles.
    variable SKIPPED {
        fixture.test {format-?-moved format-?-refreshed}
        histories.test directory-*
        live.test {large-backlog unseen-blob}
        passages.test {source-gzip changed-* remedy-can-be-pasted}
        search.test skipped-files
        upgrade.test {*-moved* stemmed-keeps-its-stop-words words-idx-*-refreshed french-refreshed}
    }
    # These load another extension.
    dict lappend SKIPPED upgrade.test later-*-live later-*-snapshot
    # A page has copies of the files, but not of one that is only attached.
    if {$::env(WASM_HOST) eq "chromium"} {
        dict lappend SKIPPED upgrade.test *-attached merged-merge* merge-new-into-old
        dict lappend SKIPPED live.test reads-never-write
    }

    proc files_below {directory {prefix {}}} {
        set files {}
        foreach name [glob -nocomplain -tails -directory $directory *] {
            if {[file isdirectory $directory/$name]} {
                lappend files {*}[files_below $directory/$name $prefix$name/]
            } else {
                lappend files $prefix$name [read_bytes $directory/$name]
            }
        }
        return $files
    }

    # An index over a directory becomes one over a table of its files.
    proc without_directory {id sql} {
        if {![regexp {invindex\((dir='?([^',)]*)'?)} $sql -> option directory]} {return $sql}
        set table files[incr ::wasm::tables_made]
        ask run $id 0 [text "CREATE TABLE ${table}(name TEXT PRIMARY KEY, content BLOB)"]
        foreach {name bytes} [files_below $directory] {
            ask run $id 0 [text "INSERT INTO $table VALUES (:name, :content)"] \
                [text :name] t[text $name] [text :content] b[binary encode base64 $bytes]
        }
        string map [list $option "source=$table, key=name, text=content, live=0"] $sql
    }

    rename query query_as_written
    proc query {id level sql most_rows} {
        if {[string match {SELECT load_extension(*} $sql]} return
        query_as_written $id $level [without_directory $id $sql] $most_rows
    }

    if {[dict exists $SKIPPED [file tail $::argv0]]} {
        ::tcltest::configure -skip [dict get $SKIPPED [file tail $::argv0]]
    }
}

interp alias {} sqlite3 {} wasm::open
package provide sqlite3 99
