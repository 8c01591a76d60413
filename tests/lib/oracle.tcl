# A naive indexer that shares nothing with the extension: one character at a time, into
# dictionaries. It knows only as much Unicode as corpus.tcl writes.

namespace eval oracle {
    # Where NFKC case folding differs from lower-casing.
    variable FOLDS [list ß ss ς σ ﬁ fi ² 2 ａ a ｂ b e\u0301 é \u00ad {} \u200d {}]
    variable SPACES [list " " \t \r \n \f]
}

proc oracle::byte_count {text} {
    string length [encoding convertto utf-8 $text]
}

# What a character does to a word: starts or extends one, is one, only extends one, or ends one.
proc oracle::role {tokenizer character} {
    variable SPACES
    if {$tokenizer ne "unicode"} {
        return [expr {$character in $SPACES ? "gap" : "letter"}]
    }
    switch -regexp -- $character {
        {[\u0300-\u036f\u093e-\u094d\u00ad\u200d]} {return mark}
        {[\u3041-\u3096\u4e00-\u9fa5]} {return ideograph}
        {[[:alnum:]²]} {return letter}
        default {return gap}
    }
}

# The stretches of text that may be words, as {run offset run offset ...}.
proc oracle::runs {tokenizer text} {
    variable known
    set runs {}
    set run ""
    set offset 0
    foreach character [split "$text " ""] {
        if {![info exists known($tokenizer,$character)]} {
            set known($tokenizer,$character) \
                [list [role $tokenizer $character] [byte_count $character]]
        }
        lassign $known($tokenizer,$character) role size
        if {$run ne "" && $role ne "mark" && ($role ne "letter" || $opener ne "letter")} {
            lappend runs $run $start
            set run ""
        }
        if {$run ne ""} {
            append run $character
        } elseif {$role eq "letter" || $role eq "ideograph"} {
            lassign [list $character $role $offset] run opener start
        }
        incr offset $size
    }
    return $runs
}

proc oracle::fold {tokenizer run} {
    variable FOLDS
    switch $tokenizer {
        unicode {string map $FOLDS [string tolower $run]}
        letters {string tolower [regsub -all {[^[:alpha:]]} $run ""]}
        whitespace {set run}
    }
}

# The words of a text, as {word position offset length word ...}.
proc oracle::tokens {tokenizer text} {
    set mark_size [expr {[regsub {^\ufeff} $text "" text] ? 3 : 0}]
    set tokens {}
    set position -1
    foreach {run offset} [runs $tokenizer $text] {
        set word [fold $tokenizer $run]
        if {$word ne ""} {
            lappend tokens $word [incr position] [expr {$offset + $mark_size}] [byte_count $run]
        }
    }
    return $tokens
}

# Indexes {name text name text ...}. Returns a dictionary from each table's name to its rows,
# flattened as `db eval` gives them. idx_info has only files, words and tokens.
proc oracle::index {tokenizer files} {
    set tables {idx {} idx_words {} idx_files {} idx_positions {}}
    set occurrences {}
    set all_tokens 0
    foreach file [lsort [dict keys $files]] {
        set text [dict get $files $file]
        set file_total($file) 0
        set distinct {}
        foreach {word position offset length} [tokens $tokenizer $text] {
            lappend places($word,$file) $position $offset $length
            dict set occurrences $word $file 1
            dict set distinct $word 1
            incr file_total($file)
            incr all_tokens
        }
        dict lappend tables idx_files \
            $file $file_total($file) [dict size $distinct] [byte_count $text] indexed NULL
    }
    foreach word [lsort [dict keys $occurrences]] {
        set holders [dict keys [dict get $occurrences $word]]
        set total 0
        foreach file $holders {
            set tf 0
            foreach {position offset length} $places($word,$file) {
                dict lappend tables idx_positions $word $file $position $offset $length
                incr tf
            }
            dict lappend tables idx $word $file $tf $file_total($file) [llength $holders]
            incr total $tf
        }
        dict lappend tables idx_words $word [llength $holders] $total
    }
    dict set tables idx_info [list [dict size $files] [dict size $occurrences] $all_tokens]
}
