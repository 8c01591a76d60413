# Staying current: refreshes.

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
