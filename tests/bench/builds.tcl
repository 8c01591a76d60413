# Building: time, size and memory.

proc create_statement {directory options} {
    return "CREATE VIRTUAL TABLE idx USING invindex(dir=[quoted $directory], invalid=replace, $options)"
}

proc build_ours {path directory {options {}}} {
    fresh_database ours $path
    warm $directory
    seconds {ours eval [create_statement $directory $options]}
}

# FTS5 is handed the list of files, so it is not charged for the walk.
proc build_fts5 {path directory {setting {}}} {
    fresh_database fts5 $path
    fts5 eval {CREATE TEMP TABLE files(id INTEGER PRIMARY KEY, path TEXT)}
    foreach file [files_in $directory] {
        fts5 eval {INSERT INTO files(path) VALUES ($file)}
    }
    warm $directory
    seconds {
        fts5 transaction {
            fts5 eval "CREATE VIRTUAL TABLE fts USING fts5(body, content=''); $setting"
            fts5 eval {INSERT INTO fts(rowid, body) SELECT id, file_text(path) FROM files}
        }
    }
}

proc build_table_ours {path original} {
    fresh_database ours $path $original
    seconds {ours eval {CREATE VIRTUAL TABLE idx USING invindex(source=entries, text=body)}}
}

proc build_table_fts5 {path original {options {}}} {
    fresh_database fts5 $path $original
    seconds {
        fts5 transaction {
            fts5 eval "CREATE VIRTUAL TABLE fts USING fts5(body, content=''$options)"
            fts5 eval {INSERT INTO fts(rowid, body) SELECT id, body FROM entries}
        }
    }
}

# The tokenizers differ beyond ASCII, and we pass over binary files, so the totals are only close.
proc require_similar_tokens {} {
    fts5 eval {CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab(main, fts, row)}
    set theirs [fts5 onecolumn {SELECT total(cnt) FROM vocabulary}]
    set ratio [expr {[ours onecolumn {SELECT tokens FROM idx_info}] / $theirs}]
    require {abs($ratio - 1) < 0.01} "both sides index the same text"
}

proc bench_linux {} {
    set linux [linux_directory]
    set ours $::WORK/linux-ours.db
    set theirs $::WORK/linux-fts5.db
    set buffered "INSERT INTO fts(fts, rank) VALUES ('hashsize', [expr {256 << 20}])"
    set time [alternate 3 {
        buffered {build_fts5 $theirs $linux $buffered}
        counts {build_ours $::WORK/linux-counts.db $linux detail=counts}
        single {build_ours $ours $linux threads=1}
        fts5 {build_fts5 $theirs $linux}
        default {build_ours $ours $linux}
    }]
    require_similar_tokens
    dict with time {}
    set ::FTS5_LINUX_SECONDS $fts5
    report_speed "Build the Linux source" $default $fts5 6 "Build the Linux source"
    report_speed "The same, `threads=1`" $single $fts5 3.5 "… on one thread"
    report_speed "The same, `detail=counts`" $counts $fts5 9 "… with counts only"
    report_speed "Defaults, against FTS5 with a 256 MiB `hashsize`" $default $buffered {}
    report_cost "Size, Linux source" [file size $ours] [file size $theirs] 1.8 show_megabytes
    report_cost "The same, `detail=counts`" [file size $::WORK/linux-counts.db] [file size $theirs] \
        0.5 show_megabytes
}

proc bench_small {} {
    set time [alternate 7 {
        fts5 {build_table_fts5 $::WORK/scratch-fts5.db [gcide_database]}
        tenfold {build_table_ours $::WORK/scratch.db [gcide_database 10]}
        ours {build_table_ours $::WORK/scratch.db [gcide_database]}
    }]
    require_similar_tokens
    dict with time {}
    report_speed "Build the GCIDE table" $ours $fts5 4 "Build the GCIDE table"
    report_cost "Build ten times GCIDE, against once" $tenfold $ours 12

    set folio [expr {[info exists ::env(INVINDEX_FOLIO)] ? $::env(INVINDEX_FOLIO)
        : "$::ROOT/../shared/folio"}]
    if {![file isdirectory $folio]} {
        puts "The First Folio: skipped"
        return
    }
    set time [alternate 21 {
        fts5 {build_fts5 $::WORK/scratch-fts5.db [file normalize $folio]}
        ours {build_ours $::WORK/scratch.db [file normalize $folio]}
    }]
    require_similar_tokens
    dict with time {}
    report_speed "Build the First Folio" $ours $fts5 3 "Build the First Folio"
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
    set time [alternate 5 {fts5 {lines_by_fts5 $directory} ours {lines_by_ours $directory}}]
    require {abs($::our_lines / $::fts5_lines - 1) < 0.05} "both sides write about the same lines"
    dict with time {}
    report_speed "`Documentation/` to `idx_lines`" $ours $fts5 5 "Documentation/ to index strings"
}

# Of a whole shell, in a process of its own.
proc peak_memory {path statement} {
    set kibibytes [exec /usr/bin/time -f %M sqlite3 $path ".load $::ROOT/invindex" $statement 2>@1]
    expr {1024 * $kibibytes}
}

proc bench_memory {} {
    set linux [linux_directory]
    set largest [tcl::mathfunc::max {*}[lmap file [files_in $linux] {file size $file}]]
    foreach {memory threads} {256 2 256 8 32 2 32 8} {
        fresh_database ours $::WORK/scratch.db
        set options "memory=$memory, threads=$threads"
        report_cost "Peak memory, Linux source, `$options`, against its allowance" \
            [peak_memory $::WORK/scratch.db [create_statement $linux $options]] \
            [expr {(($memory + 64) << 20) + 4 * $largest}] 1 show_mebibytes
    }
    fresh_database ours $::WORK/scratch.db [gcide_database 10]
    report_cost "Peak memory, ten times GCIDE, against its allowance" \
        [peak_memory $::WORK/scratch.db \
            {CREATE VIRTUAL TABLE idx USING invindex(source=entries, text=body)}] \
        [expr {(256 + 64) << 20}] 1 show_mebibytes
}
