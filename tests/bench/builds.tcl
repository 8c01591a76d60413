# Building and refreshing: time and size.

proc table_statement {options} {
    return "CREATE VIRTUAL TABLE idx USING invindex(source=entries, text=body, $options)"
}

proc create_statement {directory options} {
    return "CREATE VIRTUAL TABLE idx USING invindex(dir=[quoted $directory], invalid=replace, $options)"
}

proc build_ours {path directory {options {}}} {
    fresh_database ours $path
    seconds {ours eval [create_statement $directory $options]}
}

# FTS5 is handed the list of files, so it is not charged for the walk.
proc build_fts5 {path directory} {
    fresh_database fts5 $path
    fts5 eval {CREATE TEMP TABLE files(id INTEGER PRIMARY KEY, path TEXT)}
    foreach file [files_in $directory] {
        fts5 eval {INSERT INTO files(path) VALUES ($file)}
    }
    seconds {
        fts5 transaction {
            fts5 eval {CREATE VIRTUAL TABLE fts USING fts5(body, content='')}
            fts5 eval {INSERT INTO fts(rowid, body) SELECT id, file_text(path) FROM files}
        }
    }
}

proc build_table_ours {path original {options {}}} {
    fresh_database ours $path $original
    seconds {ours eval [table_statement $options]}
}

proc build_table_fts5 {path original} {
    fresh_database fts5 $path $original
    seconds {
        fts5 transaction {
            fts5 eval {CREATE VIRTUAL TABLE fts USING fts5(body, content='')}
            fts5 eval {INSERT INTO fts(rowid, body) SELECT id, body FROM entries}
        }
    }
}

# The pages in use beyond those of the `original`, which holds the text.
proc index_size {db {original {}}} {
    set used [$db onecolumn {
        SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size
    }]
    expr {$used - ($original eq {} ? 0 : [file size $original])}
}

# The tokenizers differ beyond ASCII, and we pass over binary files, so the totals are only close.
proc require_similar_tokens {} {
    fts5 eval {CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab(main, fts, row)}
    set theirs [fts5 onecolumn {SELECT total(cnt) FROM vocabulary}]
    set ratio [expr {[ours onecolumn {SELECT tokens FROM idx_info}] / $theirs}]
    require {abs($ratio - 1) < 0.01} "both sides index the same text"
}

# Adds a newline to each of the files, times the refresh, and takes the newlines off again.
proc timed_refresh {files} {
    foreach file $files {
        set channel [open $file a]
        puts $channel {}
        close $channel
    }
    try {
        set time [seconds {set counts [ours onecolumn {SELECT invindex_refresh('idx')}]}]
    } finally {
        foreach file $files {
            exec truncate --size=-1 $file
        }
    }
    require {[ours onecolumn {SELECT $counts ->> 'changed'}] == [llength $files]} "the refresh's counts"
    return $time
}

# Also leaves the index's size in the caller's `size($detail)`.
proc build_with_detail {directory detail} {
    upvar 1 size size
    set time [build_ours $::WORK/scratch.db $directory detail=$detail]
    set size($detail) [index_size ours]
    return $time
}

# FTS5's builds take most of the time, so all that is compared with them shares their rounds.
proc bench_linux {} {
    set linux [linux_directory]
    set sources [lsearch -all -inline [files_in $linux] *.c]
    set edited [lrange [every [expr {[llength $sources] / 10}] $sources] 0 9]
    warm $linux
    set time [alternate {
        single {build_ours $::WORK/scratch.db $linux threads=1}
        counts {build_with_detail $linux counts}
        positions {build_with_detail $linux positions}
        fts5 {build_fts5 $::WORK/scratch-fts5.db $linux}
        full {build_with_detail $linux full}
        unchanged {timed_refresh {}}
        changed {timed_refresh $edited}
    }]
    require_similar_tokens
    dict with time {}
    section Building
    foreach {option ours target} [list {} $full 7 detail=positions $positions 8 \
        detail=counts $counts 10 threads=1 $single 3.5] {
        set work "Build the Linux source[expr {$option eq {} ? {} : ", `$option`"}]"
        report_speed $work $ours $fts5 $target
        add_bar FTS5 [string map {` {}} $work] $ours $fts5
    }
    report_speed "Refresh the Linux source, no change, against FTS5's build" $unchanged $fts5 10
    report_speed "Refresh the Linux source, 10 files changed, against FTS5's build" $changed $fts5 10
    section Size
    foreach {work detail limit} {
        "Size of the Linux index" full 1.35
        "Size of the Linux index, `detail=positions`" positions 1
        "Size of the Linux index, `detail=counts`" counts 0.5
    } {
        report_cost $work $size($detail) [index_size fts5] $limit show_megabytes
    }
}

proc compare_gcide_builds {} {
    set gcide [gcide_database]
    set time [alternate {
        spliced {build_table_ours $::WORK/scratch.db [spliced_database]}
        fts5 {build_table_fts5 $::WORK/scratch-fts5.db $gcide}
        ours {build_table_ours $::WORK/scratch.db $gcide}
    }]
    require_similar_tokens
    dict with time {}
    report_speed "Build the GCIDE table" $ours $fts5 6
    add_bar FTS5 "Build the GCIDE table" $ours $fts5
    report_cost "Build 1.26 million rows, against our own 126,000" $spliced $ours 12

    section Size
    set theirs [index_size fts5 $gcide]
    report_cost "Size of the GCIDE index" [index_size ours $gcide] $theirs 1.5 show_megabytes
    build_table_ours $::WORK/scratch.db $gcide detail=positions
    report_cost "Size of the GCIDE index, `detail=positions`" [index_size ours $gcide] $theirs 1 \
        show_megabytes
}

proc compare_folio_builds {} {
    set folio [folio_directory]
    if {$folio eq {}} return
    warm $folio
    set time [alternate {
        fts5 {median_of 3 {build_fts5 $::WORK/scratch-fts5.db $folio}}
        ours {median_of 3 {build_ours $::WORK/scratch.db $folio}}
    }]
    require_similar_tokens
    dict with time {}
    report_speed "Build the First Folio" $ours $fts5 3
    add_bar FTS5 "Build the First Folio" $ours $fts5
}

proc bench_small {} {
    section Building
    compare_folio_builds
    compare_gcide_builds
}

proc lines_by_ours {directory} {
    expr {[build_ours $::WORK/scratch.db $directory] + [seconds {
        ours eval {SELECT invindex_views('idx', 'temp')}
        set ::our_lines [ours onecolumn {SELECT total(length(line)) FROM idx_lines}]
    }]}
}

proc lines_by_fts5 {directory} {
    set skipped [expr {[string length $directory] + 2}]
    expr {[build_fts5 $::WORK/scratch-fts5.db $directory] + [seconds {
        set ::fts5_lines [fts5 onecolumn {
            CREATE VIRTUAL TABLE temp.instances USING fts5vocab(main, fts, instance);
            CREATE TEMP TABLE counts AS SELECT term, doc, count(*) AS tf FROM instances GROUP BY 1, 2;
            CREATE TEMP TABLE totals(doc INTEGER PRIMARY KEY, file, total);
            INSERT INTO totals
            SELECT doc, (SELECT substr(path, $skipped) FROM files WHERE id = doc), sum(tf)
            FROM counts GROUP BY doc;
            SELECT total(length(line))
            FROM (SELECT term || '->' || count(*) || ':{(' ||
                         group_concat(format('%s,%d,%d', file, tf, total), '),(') || ')}' AS line
                  FROM counts JOIN totals USING (doc) GROUP BY term)
        }]
    }]}
}

proc bench_lines {} {
    set directory [linux_directory]/Documentation
    warm $directory
    set time [alternate {fts5 {lines_by_fts5 $directory} ours {lines_by_ours $directory}}]
    require {abs($::our_lines / $::fts5_lines - 1) < 0.05} "both sides write about the same lines"
    dict with time {}
    section Building
    report_speed "Build Linux's `Documentation/` and read all of `idx_lines`" $ours $fts5 5
    add_bar FTS5 "Documentation/ to index strings" $ours $fts5
}
