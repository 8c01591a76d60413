# Staying current: refreshes, and writes to a live source.

proc append_to {files text} {
    foreach file $files {
        set channel [open $file a]
        puts -nonewline $channel $text
        close $channel
    }
}

proc timed_refresh {changed} {
    set time [seconds {set counts [ours onecolumn {SELECT invindex_refresh('idx')}]}]
    require {[ours onecolumn {SELECT $counts ->> 'changed'}] == $changed} "the refresh's counts"
    return $time
}

proc bench_refresh {} {
    set linux [linux_directory]
    if {![info exists ::FTS5_LINUX_SECONDS]} {
        set ::FTS5_LINUX_SECONDS [build_fts5 $::WORK/scratch-fts5.db $linux]
    }
    build_ours $::WORK/scratch.db $linux
    expr {srand(1)}
    set sources [lsearch -all -inline [files_in $linux] *.c]
    set files [lmap - [lrepeat 10 {}] {lindex $sources [random_below [llength $sources]]}]
    set time [alternate 5 {
        ten {append_to $files \n; timed_refresh 10}
        none {timed_refresh 0}
    }]
    exec truncate --size=-5 {*}$files
    dict with time {}
    report_speed "Refresh the Linux source, no change, against FTS5's build" $none \
        $::FTS5_LINUX_SECONDS 10
    report_speed "The same, 10 files changed" $ten $::FTS5_LINUX_SECONDS 10
}

# As FTS5's manual sets it up.
proc build_external_fts5 {path} {
    fresh_database fts5 $path [gcide_database]
    fts5 eval {
        CREATE VIRTUAL TABLE fts USING fts5(body, content=entries, content_rowid=id);
        INSERT INTO fts(fts) VALUES ('rebuild'), ('optimize');
        CREATE TRIGGER added AFTER INSERT ON entries BEGIN
            INSERT INTO fts(rowid, body) VALUES (new.id, new.body);
        END;
        CREATE TRIGGER removed AFTER DELETE ON entries BEGIN
            INSERT INTO fts(fts, rowid, body) VALUES ('delete', old.id, old.body);
        END;
        CREATE TRIGGER changed AFTER UPDATE ON entries BEGIN
            INSERT INTO fts(fts, rowid, body) VALUES ('delete', old.id, old.body);
            INSERT INTO fts(rowid, body) VALUES (new.id, new.body);
        END;
    }
}

# The mean time to change a row and find it by its new word. One transaction, so no sync hides it.
proc write_and_look_up {db lookup} {
    set rows [$db onecolumn {SELECT max(id) FROM entries}]
    $db eval BEGIN
    set time [seconds {
        for {set turn 0} {$turn < 200} {incr turn} {
            set id [expr {1 + [random_below $rows]}]
            set word marker$turn
            $db eval {UPDATE entries SET body = body || ' ' || $word WHERE id = $id}
            require {[$db eval $lookup] == $id} "a write is seen"
        }
    }]
    $db eval ROLLBACK
    expr {$time / $turn}
}

proc insert_rows {db bodies} {
    seconds {
        $db transaction {
            foreach body $bodies {
                $db eval {INSERT INTO entries(body) VALUES ($body)}
            }
        }
    }
}

proc bench_writes {} {
    expr {srand(1)}
    build_table_ours $::WORK/scratch-tenfold.db [gcide_database 10]
    open_database tenfold $::WORK/scratch-tenfold.db
    build_table_ours $::WORK/scratch.db [gcide_database]
    build_external_fts5 $::WORK/scratch-fts5.db
    set lookup {SELECT file FROM idx WHERE word = $word}
    set time [alternate 7 {
        large {write_and_look_up tenfold $lookup}
        small {write_and_look_up ours $lookup}
        theirs {write_and_look_up fts5 {SELECT rowid FROM fts($word)}}
    }]
    dict with time {}
    report_cost "A write and a lookup, ten times GCIDE, against once" $large $small 2
    report_speed "A write and a lookup, GCIDE, against FTS5 with triggers" $small $theirs {} \
        "Write a row and look it up"

    set chosen {SELECT body FROM entries WHERE id % 12 = 0 LIMIT 10000}
    set bodies [ours eval $chosen]
    set time [alternate 5 {
        theirs {insert_rows fts5 $bodies}
        inserts {insert_rows ours $bodies}
        refresh {timed_refresh 0}
        theirs_at_once {seconds {fts5 eval "INSERT INTO entries(body) $chosen"}}
        at_once {expr {[seconds {ours eval "INSERT INTO entries(body) $chosen"}] + [timed_refresh 0]}}
    }]
    dict with time {}
    report_speed "Insert 10,000 rows one by one, against FTS5 with triggers" $inserts $theirs 1
    report_speed "The same, and the refresh" [expr {$inserts + $refresh}] $theirs 1
    report_speed "The same, in one statement" $at_once $theirs_at_once 1 \
        "Insert 10,000 rows and refresh"
}
