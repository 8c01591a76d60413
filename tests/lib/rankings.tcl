# Checks of a search of the index that random-queries.tcl makes. Each raises an error if it fails.

# Raises an error unless the rows have the expected files and scores, in order. Scores that differ
# only by rounding may fall either way, so the order is judged by the rows' own scores.
proc check_rows {query rows expected} {
    if {[llength $rows] != [llength $expected] ||
        [lsort [dict keys $rows]] ne [lsort [dict keys $expected]]} {
        error "$query: files [lsort [dict keys $rows]], not [lsort [dict keys $expected]]"
    }
    foreach {file score} $rows {
        if {abs($score - [dict get $expected $file]) > 1e-9} {
            error "$query: $file scores $score, not [dict get $expected $file]"
        }
    }
    set by_file [lsort -stride 2 -integer $rows]
    check_same $query $rows [lsort -stride 2 -index 1 -real -decreasing $by_file]
}

proc check_same {what got expected} {
    if {[list {*}$got] ne [list {*}$expected]} {
        error "$what: [lrange $got 0 79], not [lrange $expected 0 79]"
    }
}

# Each way of asking for a few rows gives those rows of the whole ranking.
proc check_first_rows {query settings rows} {
    set limit [one_of {1 2 3 10 16 17 64 65 513}]
    set offset [one_of {1 5 15 16 40}]
    set kept {}
    foreach {file score} $rows {
        if {$file % 3 == 0} {lappend kept $file $score}
    }
    set select {SELECT file, score FROM idx_search($query, $settings)}
    foreach {clauses expected} [list \
        {LIMIT $limit} $rows \
        {ORDER BY score DESC, file LIMIT $limit} $rows \
        {LIMIT $limit OFFSET $offset} [lrange $rows [expr {2 * $offset}] end] \
        {WHERE file % 3 = 0 ORDER BY score DESC, file LIMIT $limit} $kept \
        {JOIN (SELECT DISTINCT name FROM t WHERE name % 3 = 0) ON name = file
         ORDER BY score DESC, file LIMIT $limit} $kept] {
        check_same "$query [subst $clauses]" [db eval "$select $clauses"] \
            [lrange $expected 0 [expr {2 * $limit - 1}]]
    }
    check_same "$query counted" [db eval {SELECT count(*) FROM idx_search($query, $settings)}] \
        [dict size $rows]
}

# Rows in key order are those of the ranking, with the same bits in their scores.
proc check_key_order {query settings rows} {
    set ascending [lsort -stride 2 -integer $rows]
    set descending [lsort -stride 2 -integer -decreasing $rows]
    set limit [one_of {1 3 40 -1}]
    foreach {clauses expected} [list \
        {ORDER BY file} $ascending \
        {ORDER BY file DESC} $descending \
        {JOIN (SELECT DISTINCT name FROM t) ON name = file ORDER BY -name} $descending] {
        if {$limit > 0} {set expected [lrange $expected 0 [expr {2 * $limit - 1}]]}
        set from "FROM idx_search(\$query, \$settings) $clauses LIMIT $limit"
        check_same "$query $from" [db eval "SELECT file, score $from"] $expected
        check_same "$query $from, unscored" [db eval "SELECT file $from"] [dict keys $expected]
    }
}

# So are single files, asked for in any order, whether they are sought or looked up.
proc check_single_files {query settings rows} {
    set greatest [db onecolumn {SELECT ifnull(max(name), 1) FROM t}]
    set files [times [one_of {1 5 200}] {
        expr {$rows ne {} && rand() < 0.5 ? [one_of [dict keys $rows]] : [between 0 $greatest]}
    }]
    set asked "\[[join $files ,]\]"
    set scores [lmap file $files {expr {[dict exists $rows $file] ? [dict get $rows $file] : "NULL"}}]
    check_same "$query for $files" [db eval {
        SELECT (SELECT score FROM idx_search($query, $settings) WHERE file = value)
        FROM json_each($asked)
    }] $scores
    check_same "$query for $files, unscored" [db eval {
        SELECT file IS NULL FROM json_each($asked)
        LEFT JOIN idx_search($query, $settings) ON file = value
    }] [lmap score $scores {expr {$score eq "NULL"}}]
}

# Compares every way of asking with the evaluator's scores. Returns whether there were rows.
proc check_search {query settings expected} {
    set rows [db eval {SELECT file, score FROM idx_search($query, $settings)}]
    try {
        check_rows $query $rows $expected
        check_first_rows $query $settings $rows
        check_key_order $query $settings $rows
        check_single_files $query $settings $rows
    } on error message {
        error "with '$settings', $message"
    }
    expr {$rows ne {}}
}
