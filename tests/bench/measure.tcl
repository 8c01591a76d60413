# Connections and clocks.

proc open_plain {name path} {
    catch {$name close}
    sqlite3 $name $path
    $name enable_load_extension 1
}

proc open_database {name path} {
    open_plain $name $path
    $name eval {SELECT load_extension($::ROOT || '/invindex')}
    $name eval {SELECT load_extension($::ROOT || '/build/file_text')}
}

# A new database file, or a copy of one, with the system's pending writes out of the way.
proc fresh_database {name path {original {}}} {
    catch {$name close}
    file delete $path $path-journal
    if {$original ne {}} {
        file copy $original $path
    }
    exec sync
    open_database $name $path
}

proc seconds {script} {
    set start [clock microseconds]
    uplevel 1 $script
    expr {([clock microseconds] - $start) / 1e6}
}

proc percentile {share values} {
    lindex [lsort -real $values] [expr {int($share * [llength $values])}]
}

proc mean {values} {
    expr {[tcl::mathop::+ {*}$values] / [llength $values]}
}

# Runs the named scripts in turn, `rounds` times. Each returns a figure; the result is their medians,
# or another summary.
proc alternate {rounds scripts {summary {percentile 0.5}}} {
    for {set round 0} {$round < $rounds} {incr round} {
        foreach {name script} $scripts {
            dict lappend figures $name [uplevel 1 $script]
        }
    }
    dict map {name values} $figures {{*}$summary $values}
}

proc require {condition what} {
    if {![uplevel 1 [list expr $condition]]} {
        error "check failed: $what"
    }
}

proc random_below {limit} {
    expr {int(rand() * $limit)}
}

proc quoted {text} {
    return '[string map {' ''} $text]'
}
