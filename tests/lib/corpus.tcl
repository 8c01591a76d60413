# Seeded random corpora. They aim at edges: words around 8, 16, 32 and 64 bytes long that share a
# head, wide gaps, empty files, one word many times over, and names whose order hangs on a `/`.

namespace eval corpus {
    variable ASCII [split aabcdeeinostzABEZ019 ""]
    variable BEYOND_ASCII [list é É e\u0301 ß ñ Ж ж я Σ σ ς İ ﬁ ² Ａ ｂ 京 都 の कि ता \u00ad \u200d \
        \u2f08 \u200e 京。都 の,京]
    variable ASCII_GAPS [list " " " " " " " " " " \n \r\n \t \f \v ", " ". " - ' _ / \" \\ \x7f \
        @ \[ ` \{ : [string repeat " " 17] [string repeat - 70] [string repeat \n 300]]
    variable WIDE_GAPS [list \u00a0 \u3000 — ’ … € 。 \u02bc " ✅ " " \u0301"]
}

proc corpus::seed {seed} {
    # Neighbouring small seeds would otherwise open with nearly the same number.
    expr {srand($seed * 104729 + 7919)}
}

proc corpus::below {limit} {
    expr {int(rand() * $limit)}
}

proc corpus::pick {choices} {
    lindex $choices [below [llength $choices]]
}

proc corpus::vocabulary {size letters} {
    set words {}
    while {[llength $words] < $size} {
        set word ""
        switch [below 8] {
            0 {set word [string repeat q [pick {6 7 14 15 16 30 31 62 63 64 130}]]}
            1 {set word [pick $words]}
        }
        for {set left [below 5]} {$left >= 0} {incr left -1} {
            append word [pick $letters]
        }
        lappend words $word
    }
    return $words
}

# Early words of the vocabulary are far more common than late ones, as in prose.
proc corpus::text {length vocabulary gaps} {
    set text [pick [list "" "" [pick $gaps]]]
    for {set left $length} {$left > 0} {incr left -1} {
        append text [lindex $vocabulary [expr {int([llength $vocabulary] ** rand()) - 1}]]
        if {$left > 1 || [below 2]} {
            append text [pick $gaps]
        }
    }
    return $text
}

# Returns {name text name text ...}, with about `length` words in the usual file.
proc corpus::generate {seed file_count length {alphabet ascii}} {
    seed $seed
    set letters $corpus::ASCII
    set gaps $corpus::ASCII_GAPS
    set openings {{}}
    set folders {{} {} a/ a- a. a0 a/b/ B/ {a b/}}
    if {$alphabet ne "ascii"} {
        lappend letters {*}$corpus::ASCII {*}$corpus::BEYOND_ASCII
        lappend gaps {*}$corpus::WIDE_GAPS
        lappend openings {} {} \ufeff
        lappend folders é/ 京
    }
    set vocabulary [vocabulary [expr {10 + $file_count * $length / 4}] $letters]
    set files {}
    for {set number 0} {$number < $file_count} {incr number} {
        switch [below 20] {
            0 {set text ""}
            1 {set text [string repeat "[pick $vocabulary] " [pick {127 128 129 257}]]}
            2 {set text [text [expr {8 * $length}] $vocabulary $gaps]}
            default {set text [text [below [expr {2 * $length}]] $vocabulary $gaps]}
        }
        lappend files [pick $folders]$number.txt [pick $openings]$text
    }
    return $files
}
