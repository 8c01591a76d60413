# The first half of the evaluator: what each term of a query tree stands for, by the manual's rules.
#
# A reading is a weight and a run of places. A place is the list of the corpus's words, as written,
# that may stand there, or ANY. Every set is found by trying every word of the corpus.

namespace eval evaluator {
    variable ANY *
    variable GAP _  ;# a stop word: ANY between other places, and nothing at either end
}

proc evaluator::is_pattern {word} {regexp {[?\[]|\*.|^\*$} $word}
proc evaluator::is_prefix {word} {expr {![is_pattern $word] && [string index $word end] eq "*"}}
proc evaluator::alone {word} {expr {[is_prefix $word] ? [string range $word 0 end-1] : $word}}

proc evaluator::words_where {condition} {
    variable postings
    uplevel 1 [list lmap candidate [dict keys $postings] "if {$condition} {set candidate} continue"]
}

proc evaluator::whole_word {word} {
    variable ANY
    variable GAP
    if {$word eq "*"} {return $ANY}
    if {[is_pattern $word]} {
        set expression ^[string map {* .* ? .} $word]$
        return [words_where {[regexp $expression $candidate]}]
    }
    set indexed [indexed [alone $word]]
    if {$indexed eq ""} {return $GAP}
    words_where {[indexed $candidate] eq $indexed}
}

proc evaluator::completed {word} {
    variable GAP
    set whole [whole_word $word]
    if {![is_prefix $word]} {return $whole}
    words_where {[string match $word $candidate] || $candidate in $whole}
}

proc evaluator::as_written {word} {
    words_where {$candidate eq $word}
}

# The fewest edits, of which none touches a character twice, or 3 if that is more than 2.
proc evaluator::distance {a b {spent 0}} {
    while {$a ne "" && [string index $a 0] eq [string index $b 0]} {
        set a [string range $a 1 end]
        set b [string range $b 1 end]
    }
    if {$a eq $b} {return $spent}
    if {$spent + max(1, abs([string length $a] - [string length $b])) > 2} {return 3}
    set skips {1 0  0 1  1 1}
    if {[string range $a 0 1] eq [string reverse [string range $b 0 1]]} {lappend skips 2 2}
    tcl::mathfunc::min {*}[lmap {i j} $skips {
        if {$i > [string length $a] || $j > [string length $b]} continue
        distance [string range $a $i end] [string range $b $j end] [expr {$spent + 1}]
    }]
}

proc evaluator::may_be_edited {word} {
    expr {![is_pattern $word] && ![regexp {\d} $word]}
}

proc evaluator::edits_allowed {word} {
    if {![may_be_edited $word] || [indexed [alone $word]] eq ""} {return 0}
    expr {min(2, [string length [alone $word]] / 4)}
}

proc evaluator::edits_away {word edits} {
    set word [alone $word]
    words_where {[distance $word $candidate] == $edits}
}

proc evaluator::within_edits {word edits} {
    set place [completed $word]
    for {set n 1} {$n <= min($edits, [edits_allowed $word])} {incr n} {
        set place [lsort -unique [concat $place [edits_away $word $n]]]
    }
    return $place
}

proc evaluator::places {words} {
    lmap word $words {completed $word}
}

# The words' places, but with `replacement` for those from `first` to `last`.
proc evaluator::replaced {words first last replacement} {
    lreplace [places $words] $first $last {*}$replacement
}

proc evaluator::joins_at {words at} {
    lassign [lrange $words $at $at+1] left right
    set joined [alone $left][alone $right]
    if {![may_be_edited $left] || ![may_be_edited $right] || [string length $joined] < 4} return
    list [list 0.25 [replaced $words $at $at+1 [list [as_written $joined]]]]
}

proc evaluator::splits_of {words at} {
    variable settings
    if {![edits_allowed [lindex $words $at]] || [dict get $settings detail] eq "counts"} return
    set word [alone [lindex $words $at]]
    set readings {}
    for {set cut 1} {$cut < [string length $word]} {incr cut} {
        set halves [list [as_written [string range $word 0 $cut-1]] \
            [as_written [string range $word $cut end]]]
        lappend readings [list 0.25 [replaced $words $at $at $halves]]
    }
    return $readings
}

proc evaluator::misspellings {words} {
    set readings {}
    set most [tcl::mathfunc::max {*}[lmap word $words {edits_allowed $word}]]
    foreach edits {1 2} weight {0.25 0.125} {
        if {$edits > $most} break
        lappend readings [list $weight [lmap word $words {
            expr {[llength $words] == 1 ? [edits_away $word $edits] : [within_edits $word $edits]}
        }]]
    }
    for {set at 0} {$at < [llength $words]} {incr at} {
        lappend readings {*}[splits_of $words $at]
        if {$at + 1 < [llength $words]} {lappend readings {*}[joins_at $words $at]}
    }
    return $readings
}

proc evaluator::same_words {words} {
    lmap word $words {
        set word [alone $word]
        expr {[is_pattern $word] || [indexed $word] eq "" ? $word : [indexed $word]}
    }
}

# For each synonym whose words begin at `at`: where they end, and the places that it means.
proc evaluator::synonyms_at {words at} {
    variable search
    set found {}
    foreach {typed meant} [folded [dict get $search synonyms]] {
        set last [expr {$at + [llength $typed] - 1}]
        if {[same_words [lrange $words $at $last]] eq [same_words $typed]} {
            lappend found $last [places $meant]
        }
    }
    return $found
}

# Every way to read the words from `at` on, with or without each synonym. The first has none.
proc evaluator::paraphrases {words at} {
    if {$at == [llength $words]} {return {{}}}
    set runs {}
    set unchanged [list $at [list [completed [lindex $words $at]]]]
    foreach {last places} [concat $unchanged [synonyms_at $words $at]] {
        foreach rest [paraphrases $words [expr {$last + 1}]] {lappend runs [concat $places $rest]}
    }
    return $runs
}

proc evaluator::may_start_stop_word {word} {
    variable settings
    expr {[is_prefix $word] && [lsearch -glob [dict get $settings stopwords] $word] >= 0}
}

# The readings that a term has by itself.
proc evaluator::own_readings {words has_edits is_last} {
    variable GAP
    set readings {}
    set whole [lmap word $words {whole_word $word}]
    set has_stop_prefix 0
    foreach word $words place $whole {
        if {[is_prefix $word] && $place eq $GAP} {set has_stop_prefix 1}
    }
    if {!$has_stop_prefix} {lappend readings [list 1 $whole]}
    if {[lsearch -glob $words {?*\*}] >= 0} {lappend readings [list 0.5 [places $words]]}
    foreach run [lrange [paraphrases $words 0] 1 end] {lappend readings [list 0.5 $run]}
    if {$has_edits} {lappend readings {*}[misspellings $words]}
    if {$is_last && [may_start_stop_word [lindex $words end]]} {
        lappend readings [list 0.25 [places [lrange $words 0 end-1]]]
    }
    return $readings
}

# The joins and synonyms that begin in the first of these terms and end in the last.
proc evaluator::shared_readings {terms has_edits} {
    set words [concat {*}$terms]
    set first_size [llength [lindex $terms 0]]
    set readings {}
    if {$has_edits && [llength $terms] == 2} {
        set readings [joins_at $words [expr {$first_size - 1}]]
    }
    for {set at 0} {$at < $first_size} {incr at} {
        foreach {last places} [synonyms_at $words $at] {
            if {$last < [llength $words] - [llength [lindex $terms end]]} continue
            lappend readings [list 0.5 [replaced $words $at $last $places]]
        }
    }
    return $readings
}

# Drops the stop words at either end of each reading, and the readings that have nothing else.
proc evaluator::trimmed {readings} {
    variable ANY
    variable GAP
    lmap reading $readings {
        lassign $reading weight places
        set kept [lsearch -all -not -exact $places $GAP]
        if {$kept eq {}} continue
        list $weight [lmap place [lrange $places [lindex $kept 0] [lindex $kept end]] {
            expr {$place eq $GAP ? $ANY : $place}
        }]
    }
}

proc evaluator::is_unquoted {tree} {
    lassign $tree kind words style
    expr {$kind eq "term" && ($style eq "bare" || ($style eq "" && [llength $words] == 1))}
}

# For the number of each child of a `side`, the readings that it shares with its neighbours.
proc evaluator::shared_among {children has_edits} {
    set shared {}
    for {set first 0} {$first < [llength $children]} {incr first} {
        set terms {}
        for {set last $first} {[is_unquoted [lindex $children $last]]} {incr last} {
            lappend terms [folded [lindex $children $last 1]]
            if {$last == $first} continue
            set readings [shared_readings $terms $has_edits]
            for {set n $first} {$n <= $last} {incr n} {dict lappend shared $n {*}$readings}
        }
    }
    return $shared
}

# The tree with its stop words dropped, and only these forms. Empty if nothing is left.
#
#   term READINGS COLUMN    pair TERM DISTANCE TERM    and ...    or ...    not TREE
#   maybe TREE              which excludes nothing if it is in an `and` beside something else
#
# `at` tells where the tree stands: its `column`, whether it `is_excluded` or `is_last` in the
# query, and the readings that it `shares`.
proc evaluator::resolved {tree {at {column "" is_excluded 0 is_last 1 shares {}}}} {
    variable search
    dict with at {}
    set has_edits [expr {[dict get $search typos] && !$is_excluded}]
    set rest [lassign $tree kind]
    switch $kind {
        column {return [resolved [lindex $rest 1] [dict replace $at column [lindex $rest 0]]]}
        not {
            set child [resolved [lindex $rest 0] [dict replace $at is_excluded 1]]
            return [expr {$child eq {} ? {} : [list not $child]}]
        }
        near {return [resolved_chain $rest $at]}
        term {
            set words [folded [lindex $rest 0]]
            if {[trimmed [list [list 1 [places $words]]]] eq {}} return
            set is_open [expr {$is_last && !$is_excluded}]
            set readings [own_readings $words [expr {$has_edits && [is_unquoted $tree]}] $is_open]
            set term [list term [trimmed [concat $readings $shares]] $column]
            if {$is_open && [may_start_stop_word [lindex $words end]] &&
                [trimmed [list [list 1 [places [lrange $words 0 end-1]]]]] eq {}} {
                return [list maybe $term]
            }
            return $term
        }
    }
    set shared [expr {$kind eq "side" ? [shared_among $rest $has_edits] : {}}]
    set children {}
    set n 0
    foreach child $rest {
        dict lappend shared $n
        set child [resolved $child [dict replace $at shares [dict get $shared $n] \
            is_last [expr {[incr n] == [llength $rest] && $is_last}]]]
        if {$child ne {}} {lappend children $child}
    }
    if {[llength $children] < 2} {return [lindex $children 0]}
    if {$kind ne "side"} {return [list $kind {*}$children]}
    set wanted [lsearch -all -inline -not -index 0 $children not]
    if {[dict get $search match] eq "all" || $wanted eq {}} {return [list and {*}$children]}
    list and [list or {*}$wanted] {*}[lsearch -all -inline -index 0 $children not]
}

# A stop word between two terms is one more word that may lie between them.
proc evaluator::resolved_chain {links at} {
    set terms {}
    set pairs {}
    foreach {term distance} $links {
        set length [llength [lindex $term 1]]
        set term [resolved $term [dict replace $at is_last \
            [expr {$distance eq {} && [dict get $at is_last]}]]]
        if {$term eq {}} {
            if {$distance ne {}} {incr between [expr {$distance + $length}]}
            continue
        }
        if {$terms ne {} && [lindex $term 0] ne "maybe"} {
            lappend pairs [list pair [lindex $terms end] $between $term]
        }
        lappend terms $term
        set between $distance
    }
    if {[llength $terms] < 2} {return [lindex $terms 0]}
    list and {*}$terms {*}$pairs
}
