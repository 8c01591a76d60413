# A build's peak memory, against what the manual allows it.

proc allowance {memory largest_document} {
    expr {(($memory + 64) << 20) + 4 * $largest_document}
}

proc largest_file {directory} {
    tcl::mathfunc::max {*}[lmap file [files_in $directory] {file size $file}]
}

# The command for a whole shell, in a process of its own, that runs a statement on a new database.
proc shell_command {statement {original {}}} {
    fresh_database ours $::WORK/scratch.db $original
    list sqlite3 $::WORK/scratch.db ".load $::ROOT/invindex" $statement
}

proc report_peak {what allowance command} {
    set kibibytes [exec /usr/bin/time -f %M {*}$command 2>@1]
    section "Peak memory, against its allowance"
    report_cost [string toupper $what 0 0] [expr {1024 * $kibibytes}] $allowance 1 show_mebibytes
}

proc report_capped {what allowance command} {
    set kibibytes [expr {2 * $allowance / 1024}]
    report_outcome "Build $what under `ulimit -v` of twice its allowance" [expr {
        ![catch {exec sh -c "ulimit -v $kibibytes && exec \"\$@\"" sh {*}$command 2>@ stderr}]
    }]
}

proc bench_memory {} {
    set original [spliced_database]
    open_plain corpus $original
    set longest [corpus onecolumn {SELECT max(length(body)) FROM entries}]
    corpus close
    report_peak "1.26 million rows" [allowance 256 $longest] \
        [shell_command [table_statement {}] $original]

    set distinct [distinct_words_directory]
    report_peak "10 million distinct words in one file" [allowance 256 [largest_file $distinct]] \
        [shell_command [create_statement $distinct {}]]
    require {[ours onecolumn {SELECT count(*) FROM idx_words}] == 10000000} "every word is indexed"

    set linux [linux_directory]
    set largest [largest_file $linux]
    foreach {memory threads} {256 2 256 8 32 2 32 8} {
        set options "memory=$memory, threads=$threads"
        report_peak "Linux source, `$options`" [allowance $memory $largest] \
            [shell_command [create_statement $linux $options]]
    }
    report_capped "the Linux source" [allowance 256 $largest] \
        [shell_command [create_statement $linux {}]]
}
