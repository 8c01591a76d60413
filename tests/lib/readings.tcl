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
    variable distances
    set word [alone $word]
    words_where {
        ([info exists distances($word,$candidate)] ? $distances($word,$candidate) :
         [set distances($word,$candidate) [distance $word $candidate]]) == $edits
    }
}

# The places of a run of words, in which =word is a word as it is written. `reach` is one of:
#
#   whole      each prefix as a whole word
#   completed  each prefix as a set, but one that is a stop word as that
#   widest     each prefix as a set
#
# Beside other words, a set also has what the word alone would find, and what is fewer edits away.
proc evaluator::places {words {reach completed} {edits 0}} {
    variable ANY
    variable GAP
    set wholes [lmap word $words {
        expr {[string match =* $word] ? [as_written [string range $word 1 end]] : [whole_word $word]}
    }]
    set are_sets [lmap word $words whole $wholes {
        expr {[is_prefix $word] && ($reach eq "widest" || ($reach eq "completed" && $whole ne $GAP))}
    }]
    set count 0
    foreach whole $wholes is_set $are_sets {incr count [expr {$is_set || $whole ni [list $ANY $GAP]}]}
    lmap word $words place $wholes is_set $are_sets {
        set allowed [expr {$edits ? min($edits, [edits_allowed $word]) : 0}]
        if {$is_set} {
            set place [words_where {
                [string match $word $candidate] || ($count > 1 && $candidate in $place)
            }]
        }
        for {set n 1} {$n <= $allowed} {incr n} {
            set place [lsort -unique [concat [expr {$count > 1 ? $place : {}}] [edits_away $word $n]]]
        }
        set place
    }
}

# The word that the two make together, if they may be joined.
proc evaluator::joined {left right} {
    set word [alone $left][alone $right]
    if {[may_be_edited $left] && [may_be_edited $right] && [string length $word] >= 4} {return =$word}
}

proc evaluator::splits {word} {
    variable settings
    if {![edits_allowed $word] || [dict get $settings detail] eq "counts"} return
    set word [alone $word]
    set splits {}
    for {set cut 1} {$cut < [string length $word]} {incr cut} {
        lappend splits [list =[string range $word 0 $cut-1] =[string range $word $cut end]]
    }
    return $splits
}

proc evaluator::misspellings {words} {
    set readings {}
    set most [tcl::mathfunc::max {*}[lmap word $words {edits_allowed $word}]]
    foreach edits {1 2} weight {0.25 0.125} {
        if {$edits <= $most} {lappend readings [list $weight [places $words completed $edits]]}
    }
    for {set at 0} {$at < [llength $words]} {incr at} {
        foreach halves [splits [lindex $words $at]] {
            lappend readings [list 0.25 [places [lreplace $words $at $at {*}$halves]]]
        }
    }
    return $readings
}

proc evaluator::same_words {words} {
    lmap word $words {
        set word [alone $word]
        expr {[is_pattern $word] || [indexed $word] eq "" ? $word : [indexed $word]}
    }
}

# The synonyms of a run of words, each as the first and last word that it replaces, and its own.
proc evaluator::synonyms_in {words} {
    variable search
    set found {}
    foreach {typed meant} [folded [dict get $search synonyms]] {
        for {set at 0} {$at < [llength $words]} {incr at} {
            set last [expr {$at + [llength $typed] - 1}]
            if {[same_words [lrange $words $at $last]] eq [same_words $typed]} {
                lappend found [list $at $last $meant]
            }
        }
    }
    return $found
}

# The same for its joins.
proc evaluator::joins_in {words} {
    set found {}
    for {set at 1} {$at < [llength $words]} {incr at} {
        set word [joined {*}[lrange $words $at-1 $at]]
        if {$word ne ""} {lappend found [list [expr {$at - 1}] $at $word]}
    }
    return $found
}

# Those of a run's synonyms or joins that touch the term from `first` to `last`, as it sees them.
proc evaluator::touching {rewrites first last} {
    lmap rewrite $rewrites {
        lassign $rewrite from to words
        if {$to < $first || $from > $last} continue
        list [expr {max($from, $first) - $first}] [expr {min($to, $last) - $first}] $words
    }
}

# Every way to read the words from `at` on, with or without each synonym. The first has none.
proc evaluator::paraphrases {words synonyms at} {
    if {$at == [llength $words]} {return {{}}}
    set runs {}
    set unchanged [list $at $at [lrange $words $at $at]]
    foreach choice [list $unchanged {*}[lsearch -all -inline -index 0 $synonyms $at]] {
        lassign $choice - last meant
        foreach rest [paraphrases $words $synonyms [expr {$last + 1}]] {
            lappend runs [list {*}$meant {*}$rest]
        }
    }
    return $runs
}

proc evaluator::may_start_stop_word {word} {
    variable settings
    expr {[is_prefix $word] && [lsearch -glob [dict get $settings stopwords] $word] >= 0}
}

# `before` and `after` are the words of the neighbours with which it may share a join or synonym.
proc evaluator::readings {words before after has_edits is_last} {
    set readings [list [list 1 [places $words whole]]]
    foreach reach {completed widest} {lappend readings [list 0.5 [places $words $reach]]}
    if {$is_last && [may_start_stop_word [lindex $words end]]} {
        foreach reach {whole completed widest} {
            lappend readings [list 0.25 [places [lrange $words 0 end-1] $reach]]
        }
    }
    set run [list {*}$before {*}$words {*}$after]
    set own [list [llength $before] [expr {[llength $before] + [llength $words] - 1}]]
    foreach other [lrange [paraphrases $words [touching [synonyms_in $run] {*}$own] 0] 1 end] {
        lappend readings [list 0.5 [places $other]]
    }
    if {$has_edits} {
        lappend readings {*}[misspellings $words]
        foreach join [touching [joins_in $run] {*}$own] {
            lappend readings [list 0.25 [places [lreplace $words {*}$join]]]
        }
    }
    trimmed $readings
}

proc evaluator::has_only_stop_words {words} {
    expr {[trimmed [list [list 1 [places $words widest]]]] eq {}}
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

# The words of the unquoted terms next to a child, on the side that `step` leads to.
proc evaluator::neighbours {children are_tied n step} {
    set words {}
    while {[is_unquoted [lindex $children $n]] && [is_unquoted [lindex $children $n+$step]] &&
           [lindex $are_tied [expr {max($n, $n + $step)}]]} {
        set theirs [folded [lindex $children [incr n $step] 1]]
        set words [linsert $words [expr {$step < 0 ? 0 : "end"}] {*}$theirs]
    }
    return $words
}

proc evaluator::is_exclusion {tree} {
    set rest [lassign $tree kind]
    expr {$kind eq "not" || ($kind in {and or} && 0 ni [lmap child $rest {is_exclusion $child}])}
}

proc evaluator::group {kind children} {
    set children [lsearch -all -inline -not -exact $children {}]
    if {[llength $children] < 2} {return [lindex $children 0]}
    set wanted [lmap child $children {if {[is_exclusion $child]} continue; set child}]
    if {[llength $wanted] == 1} {
        set children [lmap child $children {
            expr {[lindex $child 0] eq "maybe" ? [lindex $child 1] : $child}
        }]
    }
    list $kind {*}$children
}

# The tree with its stop words dropped, and only these forms. Empty if nothing is left.
#
#   term READINGS COLUMN    pair TERM DISTANCE TERM    and ...    or ...    not TREE
#   maybe TREE              which excludes nothing from an `and`
#
# `at` tells where the tree stands: its `column`, whether it `is_excluded` or `is_last` in the
# query, and its neighbours' words `before` and `after` it.
proc evaluator::resolved {tree {at {column "" is_excluded 0 is_last 1 before {} after {}}}} {
    variable search
    dict with at {}
    set rest [lassign $tree kind]
    switch $kind {
        column {resolved [lindex $rest 1] [dict replace $at column [lindex $rest 0]]}
        not {
            set child [resolved [lindex $rest 0] [dict replace $at is_excluded 1]]
            expr {$child eq {} ? {} : [list not $child]}
        }
        near {resolved_chain $rest $at}
        or {group or [resolved_children $rest {} $at]}
        and {resolved_side [list $tree] $at}
        side {resolved_side $rest $at}
        term {
            set words [folded [lindex $rest 0]]
            if {[has_only_stop_words $words]} return
            set has_edits [expr {[dict get $search typos] && !$is_excluded && [is_unquoted $tree]}]
            set is_open [expr {$is_last && !$is_excluded}]
            set term [list term [readings $words $before $after $has_edits $is_open] $column]
            set may_be_stop_words [expr {$is_open && [may_start_stop_word [lindex $words end]] &&
                                         [has_only_stop_words [lrange $words 0 end-1]]}]
            expr {$may_be_stop_words ? [list maybe $term] : $term}
        }
    }
}

# `are_tied` tells for each child whether no operator comes before it.
proc evaluator::resolved_children {children are_tied at} {
    if {$are_tied eq {}} {set are_tied [lrepeat [llength $children] 0]}
    set n -1
    lmap child $children {
        incr n
        resolved $child [dict replace $at \
            is_last [expr {$n == [llength $children] - 1 && [dict get $at is_last]}] \
            before [neighbours $children $are_tied $n -1] after [neighbours $children $are_tied $n 1]]
    }
}

# An AND among these trees is typed without brackets, so its children are their neighbours.
proc evaluator::resolved_side {trees at} {
    variable search
    foreach tree $trees {
        set tied [expr {[lindex $tree 0] eq "and" ? [lrange $tree 1 end] : [list $tree]}]
        lappend children {*}$tied
        lappend are_tied 1 {*}[lrepeat [expr {[llength $tied] - 1}] 0]
    }
    set children [resolved_children $children $are_tied $at]
    if {[dict get $search match] eq "all"} {return [group and $children]}
    lassign {} choices exclusions
    foreach child $children begins_choice $are_tied {
        if {$begins_choice} {lappend choices {}}
        if {[is_exclusion $child]} {
            lappend exclusions $child
        } else {
            lset choices end end+1 $child
        }
    }
    group and [list [group or [lmap choice $choices {group and $choice}]] {*}$exclusions]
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
