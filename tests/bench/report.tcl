# The table of results, and its chart.

set ROWS {}
set BARS {}

proc show_time {seconds} {
    foreach {unit size} {s 1 ms 1e-3 µs 1e-6} {
        if {$seconds >= $size || $unit eq "µs"} {
            set value [expr {$seconds / $size}]
            return [format "%.*f $unit" [expr {$value < 10 ? 2 : $value < 100}] $value]
        }
    }
}

proc show_ratio {ratio} {
    format %.*f [expr {$ratio < 1 ? 2 : $ratio < 100}] $ratio
}

proc add_row {work ours other ratio target is_met} {
    set verdict [expr {$target eq {} ? {} : $is_met ? "met" : "**missed**"}]
    lappend ::ROWS "| $work | $ours | $other | $ratio | $target | $verdict |"
    puts [lindex $::ROWS end]
}

# The ratio is how many times as fast we are. A label puts the row on the chart.
proc report_speed {work ours other target {label {}} {our_note {}} {other_note {}}} {
    set ratio [expr {$other / $ours}]
    add_row $work [show_time $ours]$our_note [show_time $other]$other_note \
        "[show_ratio $ratio]× as fast" [expr {$target eq {} ? {} : "$target×"}] \
        [expr {$target ne {} && $ratio >= $target}]
    if {$label ne {}} {
        lappend ::BARS $label $ratio
    }
}

# The ratio is our figure over the other.
proc report_cost {work ours other limit {shown_by show_time}} {
    set ratio [expr {double($ours) / $other}]
    set measure [expr {$shown_by eq "show_time" ? "the time" : "the size"}]
    add_row $work [$shown_by $ours] [$shown_by $other] "[show_ratio $ratio]× $measure" \
        "at most $limit×" [expr {$ratio <= $limit}]
}

proc show_megabytes {bytes} {
    format "%.0f MB" [expr {$bytes / 1e6}]
}

proc show_mebibytes {bytes} {
    format "%.0f MiB" [expr {$bytes / 1048576.0}]
}

proc chart {} {
    set height [expr {[llength $::BARS] / 2 * 26 + 70}]
    set x_of {ratio {expr {round(330 + 160 * log10($ratio))}}}
    lappend lines "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 $height'\
        font-family='sans-serif' font-size='14'>" "<rect width='760' height='$height' fill='#fff'/>" \
        "<text x='330' y='22' font-weight='bold'>Times as fast as FTS5 (logarithmic)</text>"
    foreach tick {1 3 10 30 100} {
        set x [apply $x_of $tick]
        lappend lines "<path d='M$x 34V[expr {$height - 28}]' stroke='#ccc'/>" \
            "<text x='$x' y='[expr {$height - 10}]' text-anchor='middle' fill='#555'>$tick×</text>"
    }
    set y 53
    foreach {label ratio} $::BARS {
        set x [apply $x_of $ratio]
        lappend lines "<text x='240' y='$y' text-anchor='end'>$label</text>" \
            "<path d='M330 [expr {$y - 5}]H$x' stroke='#2a6fb0' stroke-width='18'/>" \
            "<text x='[expr {max($x, 330) + 6}]' y='$y'>[show_ratio $ratio]×</text>"
        incr y 26
    }
    join [list {*}$lines </svg>] \n
}

proc write_report {} {
    set table [list {| work | invindex | against | ratio | target | |} {|---|--:|--:|--:|--:|---|} \
        {*}$::ROWS]
    foreach {name text} [list results.md [join $table \n] results.svg [chart]] {
        set channel [open $::WORK/$name w]
        puts $channel $text
        close $channel
    }
    puts "SQLite [sqlite3 -version], [exec nproc] processors. The table and chart are in $::WORK."
}
