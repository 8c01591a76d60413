# A naive indexer that shares nothing with the extension: one character at a time, into
# dictionaries. It knows only as much Unicode as corpus.tcl writes.

namespace eval oracle {
    # Where NFKC case folding differs from lower-casing.
    variable FOLDS [list ß ss ς σ ﬁ fi ² 2 ａ a ｂ b e\u0301 é \u00ad {} \u200d {} \u200e {} \u2f08 人]
    variable SPACES [list " " \t \r \n \f]
}

proc oracle::byte_count {text} {
    string length [encoding convertto utf-8 $text]
}

# What a character is to a word. Letters make runs, and so do superscripts. An ideograph or an emoji
# is a word by itself. A mark only extends a word, and a gap or punctuation ends one.
proc oracle::role {tokenizer character} {
    variable SPACES
    if {$tokenizer ne "unicode"} {
        return [expr {$character in $SPACES ? "gap" : "letter"}]
    }
    switch -regexp -- $character {
        {[\u0300-\u036f\u093e-\u094d\u00ad\u200d]} {return mark}
        {[\u3041-\u3096\u4e00-\u9fa5\u2f08]} {return ideograph}
        ² {return superscript}
        ✅ {return emoji}
        \u200e {return directional}
        \u02bc {return punctuation}
        {[[:alnum:]]} {return letter}
        {[\u0000-\u0020\u007f\u00a0\u3000\ufeff]} {return gap}
        default {return punctuation}
    }
}

# The stretches of text that may be words, as {run offset run offset ...}. Punctuation that takes a
# position is an empty run.
proc oracle::runs {tokenizer text} {
    variable known
    set runs {}
    set run ""
    set offset 0
    lassign {"" "" 0} opener held is_punctuated
    foreach character [split "$text " ""] {
        if {![info exists known($tokenizer,$character)]} {
            set known($tokenizer,$character) \
                [list [role $tokenizer $character] [byte_count $character]]
        }
        lassign $known($tokenizer,$character) role size
        set extends [expr {$opener ne "emoji" && ($role in {mark directional} ||
                           $role eq $opener && $role ne "ideograph")}]
        if {$run ne "" && !$extends} {
            lappend runs $run $start
            set run ""
        }
        if {$run ne "" && $role eq "directional"} {
            append held $character
        } elseif {$run ne ""} {
            append run $held $character
            set held ""
        } elseif {$role in {letter ideograph superscript emoji}} {
            if {$is_punctuated && $opener eq "ideograph" && $role eq "ideograph"} {
                lappend runs "" $offset
            }
            lassign [list $character $role $offset "" 0] run opener start held is_punctuated
        } elseif {$role eq "punctuation"} {
            set is_punctuated 1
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
    set bom_size [expr {[regsub {^\ufeff} $text "" text] ? 3 : 0}]
    set tokens {}
    set position -1
    foreach {run offset} [runs $tokenizer $text] {
        set word [fold $tokenizer $run]
        if {$run eq ""} {
            incr position
        } elseif {$word ne ""} {
            lappend tokens $word [incr position] [expr {$offset + $bom_size}] [byte_count $run]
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
