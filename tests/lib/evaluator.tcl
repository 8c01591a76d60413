# A naive reading of the query language, for the tests to compare the extension with. It takes
# query trees rather than text, and tries every position of every document. A tree is one of:
#
#   term WORDS                   a word or phrase; the last word may end in *
#   near TREE DISTANCE TREE ...  a chain of terms
#   and TREE ...    or TREE ...    not TREE    column NAME TREE
#
# Texts are lower-case ASCII words with single spaces between them.

namespace eval evaluator {
    variable settings
    variable slots     ;# file -> for each position {written indexed column value offset}
    variable lengths   ;# {file column} -> its words
    variable tokens    ;# column -> its words in all files
    variable found     ;# term -> file -> the positions where it starts
}

# `documents` maps each file to its non-NULL values, as a list of column names and texts.
# The options are `stopwords` (a list), `stems` and `weights` (both dictionaries).
proc evaluator::load {documents args} {
    variable settings [dict merge {stopwords {} stems {} weights {}} $args]
    variable slots {}
    variable lengths {}
    variable found {}
    variable tokens {}
    dict for {file values} $documents {
        dict set slots $file [slots_of $values]
        foreach slot [lsearch -all -inline -not -exact -index 1 [dict get $slots $file] ""] {
            dict incr lengths [list $file [lindex $slot 2]]
            dict incr tokens [lindex $slot 2]
        }
    }
}

# A join has no written word and belongs to no value. A stop word has no indexed word.
proc evaluator::slots_of {values} {
    set slots {}
    set offset 0
    foreach {column text} $values {
        if {[incr value] > 1} {
            lappend slots {"" "" "" 0 0}
        }
        foreach word $text {
            lappend slots [list $word [indexed $word] $column $value $offset]
            incr offset [expr {[string length $word] + 1}]
        }
        incr offset [expr {$text eq ""}]
    }
    return $slots
}

proc evaluator::indexed {word} {
    variable settings
    if {$word in [dict get $settings stopwords]} {return ""}
    if {[dict exists $settings stems $word]} {return [dict get $settings stems $word]}
    return $word
}

# The tree with its stop words dropped, chains made into pairs, and every term as
# {term WORDS COLUMN}, where "" stands for any word or any column. Empty if nothing is left.
proc evaluator::simplified {tree {column ""}} {
    set rest [lassign $tree kind]
    switch $kind {
        column {return [simplified [lindex $rest 1] [lindex $rest 0]]}
        term {
            set words [lmap word [lindex $rest 0] {indexed $word}]
            set kept [lsearch -all -not -exact $words ""]
            if {$kept eq {}} return
            return [list term [lrange $words [lindex $kept 0] [lindex $kept end]] $column]
        }
        near {
            set kind and
            set children {}
            set before {}
            # A stop word between two terms is one more word that may lie between them.
            foreach {term distance} $rest {
                set length [llength [lindex $term 1]]
                set term [simplified $term $column]
                if {$term eq {}} {
                    if {$distance ne {}} {incr between [expr {$distance + $length}]}
                    continue
                }
                if {$before ne {}} {lappend children [list pair $before $between $term]}
                lassign [list $term $distance] before between
            }
            if {$children eq {}} {set children [list $before]}
        }
        default {set children [lmap child $rest {simplified $child $column}]}
    }
    set children [lsearch -all -inline -not -exact $children {}]
    expr {$children eq {} ? {} : [list $kind {*}$children]}
}

proc evaluator::occurs_at {slots start words column} {
    set value [lindex $slots $start 3]
    foreach word $words {
        lassign [lindex $slots $start] written indexed its_column its_value
        if {$written eq "" || $its_value != $value || $column ni [list "" $its_column]} {return 0}
        if {[string index $word end] eq "*"} {
            if {$indexed eq "" || ![string match $word $written]} {return 0}
        } elseif {$word ne "" && $word ne $indexed} {
            return 0
        }
        incr start
    }
    return 1
}

proc evaluator::occurrences {term} {
    variable found
    variable slots
    if {![dict exists $found $term]} {
        lassign $term - words column
        set starts {}
        dict for {file its_slots} $slots {
            for {set start 0} {$start < [llength $its_slots]} {incr start} {
                if {[occurs_at $its_slots $start $words $column]} {dict lappend starts $file $start}
            }
        }
        dict set found $term $starts
    }
    dict get $found $term
}

# The first and last position of each occurrence.
proc evaluator::spans {term file} {
    set starts [occurrences $term]
    if {![dict exists $starts $file]} return
    set length [llength [lindex $term 1]]
    lmap start [dict get $starts $file] {list $start [expr {$start + $length - 1}]}
}

# The occurrences of either side that have one of the other side in range.
proc evaluator::spans_in_range {left distance right file} {
    variable slots
    set its_slots [dict get $slots $file]
    set in_range {}
    foreach a [spans $left $file] {
        foreach b [spans $right $file] {
            lassign [concat $a $b] a_first a_last b_first b_last
            set between [expr {max($b_first - $a_last, $a_first - $b_last) - 1}]
            if {$between >= 0 && $between <= $distance &&
                [lindex $its_slots $a_first 3] == [lindex $its_slots $b_first 3]} {
                lappend in_range $a $b
            }
        }
    }
    return $in_range
}

# Whether the file matches, followed by the terms of the branches that do.
proc evaluator::matched {tree file} {
    set rest [lassign $tree kind]
    switch $kind {
        term {
            if {[dict exists [occurrences $tree] $file]} {return [list 1 $tree]}
            return 0
        }
        pair {
            if {[spans_in_range {*}$rest $file] eq {}} {return 0}
            return [list 1 [lindex $rest 0] [lindex $rest 2]]
        }
        not {return [expr {![lindex [matched [lindex $rest 0] $file] 0]}]}
    }
    set matches 0
    set terms {}
    foreach child $rest {
        lappend terms {*}[lassign [matched $child $file] does_match]
        incr matches $does_match
    }
    if {$matches < ($kind eq "and" ? [llength $rest] : 1)} {return 0}
    list 1 {*}$terms
}

proc evaluator::term_score {term file} {
    variable settings
    variable slots
    variable lengths
    variable tokens
    set idf 0.0
    foreach word [lindex $term 1] {
        if {$word eq ""} continue
        set df [dict size [occurrences [list term [list $word] ""]]]
        set idf [expr {$idf + log(1 + ([dict size $slots] - $df + 0.5) / ($df + 0.5))}]
    }
    set weights [dict get $settings weights]
    foreach start [dict get [occurrences $term] $file] {
        dict incr tfs [lindex [dict get $slots $file] $start 2]
    }
    set sum 0.0
    dict for {column tf} $tfs {
        set weight [expr {[dict exists $weights $column] ? [dict get $weights $column] : 1}]
        set mean [expr {1.0 * [dict get $tokens $column] / [dict size $slots]}]
        set length [dict get $lengths [list $file $column]]
        set sum [expr {$sum + $weight * $tf / (0.25 + 0.75 * $length / $mean)}]
    }
    expr {$idf * $sum * 2.2 / ($sum + 1.2)}
}

# Each matching file and its score, in the order that the files were loaded.
proc evaluator::scores {tree} {
    variable slots
    set tree [simplified $tree]
    if {$tree eq {}} return
    set scores {}
    foreach file [dict keys $slots] {
        set terms [lassign [matched $tree $file] does_match]
        if {!$does_match} continue
        set score 0.0
        foreach term [lsort -unique $terms] {
            set score [expr {$score + [term_score $term $file]}]
        }
        dict set scores $file $score
    }
    return $scores
}

proc evaluator::marked_spans {tree file} {
    set rest [lassign $tree kind]
    switch $kind {
        "" - not {}
        term {spans $tree $file}
        pair {spans_in_range {*}$rest $file}
        default {concat {*}[lmap child $rest {marked_spans $child $file}]}
    }
}

# The first and last position of each hit, in order, with those that overlap made one.
proc evaluator::hits {tree file} {
    set hits {}
    foreach span [lsort -integer -index 0 [marked_spans [simplified $tree] $file]] {
        lassign $span first last
        if {$hits ne {} && $first <= [lindex $hits end 1]} {
            lset hits end 1 [expr {max($last, [lindex $hits end 1])}]
        } else {
            lappend hits $span
        }
    }
    return $hits
}

proc evaluator::written {file first last} {
    variable slots
    concat {*}[lmap slot [lrange [dict get $slots $file] $first $last] {lindex $slot 0}]
}

# The rows of idx_concordance, as one flat list.
proc evaluator::concordance {tree context} {
    variable slots
    set rows {}
    foreach file [dict keys [scores $tree]] {
        foreach hit [hits $tree $file] {
            lassign $hit first last
            lappend rows $file $first [lindex [dict get $slots $file] $first 4] \
                [lrange [written $file 0 $first-1] end-[expr {$context - 1}] end] \
                [written $file $first $last] \
                [lrange [written $file $last+1 end] 0 $context-1]
        }
    }
    return $rows
}
