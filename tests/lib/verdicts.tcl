# Ways to judge a result that keep a failure's report short.

# `-match mentions -result {a.txt 3}` passes an error message that holds each phrase as a whole,
# however the sentence around them is worded.
proc mentions {phrases message} {
    if {[string match "no error, but:*" $message]} {
        return 0
    }
    foreach phrase $phrases {
        set literal [regsub -all {[^[:alnum:]]} $phrase {\\&}]
        if {![regexp -nocase "(^|\[^\[:alnum:\]\])${literal}(\$|\[^\[:alnum:\]\])" $message]} {
            return 0
        }
    }
    return 1
}
::tcltest::customMatch mentions mentions

# `-match list` ignores how the expected list is laid out.
proc same_list {expected actual} {
    expr {[list {*}$expected] eq [list {*}$actual]}
}
::tcltest::customMatch list same_list

# Nothing if two long lists are the same, or else the place where they part.
proc difference {expected actual} {
    if {[same_list $expected $actual]} return
    set at 0
    while {$at < [llength $expected] && [lindex $expected $at] eq [lindex $actual $at]} {
        incr at
    }
    set around [list $at-5 $at+5]
    return "at value $at, expected ([lrange $expected {*}$around]) of [llength $expected]\
        but got ([lrange $actual {*}$around]) of [llength $actual]"
}

# The error that creating `idx` with these options must raise, in a new database. It is no error
# worth matching if it leaves anything behind.
proc refusal {options} {
    connect db
    set message [error_of "CREATE VIRTUAL TABLE idx USING invindex($options)"]
    set left [db eval {SELECT name FROM sqlite_schema}]
    if {$left ne {}} {
        return "no error, but: $left made ($message)"
    }
    return $message
}

# Opens `db` afresh, with the index `idx` over a directory that exists.
proc index_directory {directory {options {}}} {
    connect db
    db eval "CREATE VIRTUAL TABLE idx USING invindex(dir=[quoted $directory], $options)"
}

proc plan_of {sql} {
    set details {}
    db eval "EXPLAIN QUERY PLAN $sql" step {lappend details $step(detail)}
    join $details "; "
}

# The instructions that SQLite runs for a query: a measure of rows visited that needs no clock.
proc steps_of {sql} {
    db eval $sql
    db status vmstep
}
