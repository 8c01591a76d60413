# Reading: ranked search and lookups.

# Two to four neighbouring words of a random entry, so each word comes up as often as it is used.
proc draw_words {} {
    set count [expr {2 + [random_below 3]}]
    set entries [ours onecolumn {SELECT max(id) FROM entries}]
    while 1 {
        set id [expr {1 + [random_below $entries]}]
        set body [ours onecolumn {SELECT lower(body) FROM entries WHERE id = $id}]
        set words [regexp -all -inline {[a-z0-9]+} $body]
        if {[llength $words] >= $count} {
            set first [random_below [expr {[llength $words] - $count + 1}]]
            return [lrange $words $first [expr {$first + $count - 1}]]
        }
    }
}

# These read the same in both query languages.
proc draw_query {kind} {
    set words [draw_words]
    switch $kind {
        word {lindex $::common_words [random_below [llength $::common_words]]}
        or {join [lsort -unique $words] " OR "}
        and {join [lsort -unique $words]}
        phrase {return "\"[join $words]\""}
        prefix {return "[join [lrange $words 0 end-1]] [string range [lindex $words end] 0 2]*"}
    }
}

proc require_right_answers {query} {
    set rows [ours eval {SELECT file FROM idx_search($query) ORDER BY file}]
    require {$rows eq [fts5 eval {SELECT rowid FROM fts($query) ORDER BY rowid}]} "rows of $query"
    set best [ours eval {SELECT file, score FROM idx_search($query) LIMIT 10}]
    set all [ours eval {SELECT file, score FROM idx_search($query) ORDER BY -score, file LIMIT 10}]
    require {$best eq $all} "best ten of $query"
}

proc second_run {db sql} {
    uplevel 1 [list $db eval $sql]
    seconds {uplevel 1 [list $db eval $sql]}
}

proc bench_search {} {
    build_table_ours $::WORK/scratch.db [gcide_database]
    build_table_fts5 $::WORK/scratch-fts5.db [gcide_database] {, prefix='1 2 3'}
    fts5 eval {INSERT INTO fts(fts) VALUES ('optimize')}
    foreach side {ours fts5} {
        $side eval {PRAGMA cache_size = -65536}
    }
    expr {srand(1)}
    set ::common_words [ours eval {SELECT word FROM idx_words ORDER BY df DESC LIMIT 100}]
    foreach {kind name target} {
        word "one common word" 20 or OR 20 and AND 3 phrase phrase 2 prefix "words and a prefix" 3
    } {
        lassign {} our_times their_times
        for {set drawn 0} {$drawn < 300} {incr drawn} {
            set query [draw_query $kind]
            require_right_answers $query
            lappend their_times [second_run fts5 {
                SELECT rowid, rank FROM fts($query) ORDER BY rank LIMIT 10
            }]
            lappend our_times [second_run ours {SELECT file, score FROM idx_search($query) LIMIT 10}]
        }
        report_speed "Best ten, $name" [mean $our_times] [mean $their_times] $target "Best ten: $name" \
            " (p99 [show_time [percentile 0.99 $our_times]])" \
            " (p99 [show_time [percentile 0.99 $their_times]])"
    }
}

# The library stays loaded between connections, as it does in an app.
proc compare_opening {name our_path their_path word} {
    set time [alternate 301 {
        fts5 {seconds {
            sqlite3 opened $their_path
            set their_rows [opened eval {SELECT rowid FROM fts($word)}]
            opened close
        }}
        ours {seconds {
            sqlite3 opened $our_path
            opened enable_load_extension 1
            opened eval {SELECT load_extension($::ROOT || '/invindex')}
            set our_rows [opened eval {SELECT file FROM idx WHERE word = $word}]
            opened close
        }}
    }]
    require {[llength $our_rows] == [llength $their_rows] && $our_rows ne {}} "rows of $word"
    dict with time {}
    report_cost "Open and look up a word, $name" $ours $fts5 2
    if {$name eq "Linux source, as built"} {
        lappend ::BARS "Open and look up a word" [expr {$fts5 / $ours}]
    }
}

proc bench_lookups {} {
    set linux [linux_directory]
    foreach {name directory} [list Documentation/ $linux/Documentation "Linux source" $linux] {
        build_fts5 $::WORK/scratch-fts5.db $directory
        fts5 eval {INSERT INTO fts(fts) VALUES ('optimize')}
        build_ours $::WORK/scratch.db $directory
        compare_opening "$name, as built" $::WORK/scratch.db $::WORK/scratch-fts5.db penguin
    }

    set file [ours onecolumn {
        SELECT file FROM idx_files ORDER BY distinct_words, file
        LIMIT 1 OFFSET (SELECT files / 2 FROM idx_info)
    }]
    set everything "total(length(word) + length(file) + tf + file_total + df)"
    set time [alternate 3 {
        scan {seconds {ours eval "SELECT $everything FROM idx"}}
        one {
            open_database ours $::WORK/scratch.db
            seconds {ours eval "SELECT $everything FROM idx WHERE file = \$file"}
        }
    }]
    dict with time {}
    report_speed "`WHERE file = ?`, median Linux file, against a full scan" $one $scan 500

    ours eval {SELECT invindex_optimize('idx')}
    compare_opening "Linux source, optimized" $::WORK/scratch.db $::WORK/scratch-fts5.db penguin

    build_table_ours $::WORK/scratch.db [gcide_database]
    build_external_fts5 $::WORK/scratch-fts5.db
    compare_opening "live GCIDE, against FTS5 with triggers" $::WORK/scratch.db \
        $::WORK/scratch-fts5.db penguin
}
