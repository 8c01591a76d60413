# Seeded random texts and query trees, and the text that a person would type for a tree.
# The trees are those of evaluator.tcl. INVINDEX_SEEDS multiplies the number of seeds.

# Commonest first. Some share a prefix, and some a stem.
set VOCABULARY {cat the dog of cats run car running fox runs theory cart owl dogs offer yak}
set STOPWORDS {the of}
set STEMS {cats cat dogs dog running run runs run theory theori}

proc seeds {count} {
    set seeds {}
    while {[llength $seeds] < $count * [setting INVINDEX_SEEDS 1]} {
        lappend seeds [expr {[llength $seeds] + 1}]
    }
    return $seeds
}

proc use_seed {seed} {
    expr {srand($seed * 104729)}
}

proc between {low high} {
    expr {$low + int(rand() * ($high - $low + 1))}
}

proc one_of {choices} {
    lindex $choices [between 0 [expr {[llength $choices] - 1}]]
}

proc times {count script} {
    set results {}
    while {[llength $results] < $count} {
        lappend results [uplevel 1 $script]
    }
    return $results
}

proc random_word {} {
    lindex $::VOCABULARY [expr {int(rand() ** 2.5 * [llength $::VOCABULARY])}]
}

proc random_text {longest} {
    times [between 0 $longest] random_word
}

proc random_term {forms} {
    set words [list [expr {rand() < 0.5 ? [random_word] : [one_of [list gnu {*}$::VOCABULARY]]}]]
    if {"phrase" in $forms && rand() < 0.25} {
        set words [times [one_of {2 2 3 4}] random_word]
    }
    if {"prefix" in $forms && rand() < 0.2} {
        lset words end [string range [lindex $words end] 0 [between 0 4]]*
    }
    list term $words
}

# `forms` lists those allowed: and, or, not, near, column, phrase, prefix. A repeat is likelier.
proc random_query {forms {depth 3}} {
    set form [expr {[incr depth -1] < 0 ? "term" : [one_of $forms]}]
    switch $form {
        and - or {list $form {*}[times [between 2 3] {random_query $forms $depth}]}
        not {list not [random_query $forms $depth]}
        column {
            set inner [lsearch -all -inline -not $forms column]
            list column [one_of {title body}] [random_query $inner $depth]
        }
        near {
            set links [times [one_of {1 1 2}] {list [one_of {0 1 2 4 10}] [random_term $forms]}]
            list near [random_term $forms] {*}[concat {*}$links]
        }
        default {random_term $forms}
    }
}

# Brackets are written where precedence needs them, and synonyms are chosen at random.
proc typed {tree {outer or}} {
    set rest [lassign $tree kind]
    switch $kind {
        term {
            set words [lindex $rest 0]
            if {[llength $words] == 1} {return $words}
            return [regsub {\*"$} "\"$words\"" {"*}]
        }
        column {set text [lindex $rest 0]:[typed [lindex $rest 1] term]}
        near {
            set text [typed [lindex $rest 0]]
            foreach {distance term} [lrange $rest 1 end] {
                append text [expr {$distance == 10 ? " NEAR " : " NEAR/$distance "}] [typed $term]
            }
        }
        not {set text [one_of {- "NOT "}][typed [lindex $rest 0] near]}
        and {set text [join [lmap child $rest {typed $child and}] [one_of {" " " AND "}]]}
        or {set text [join [lmap child $rest {typed $child or}] " OR "]}
    }
    set loosest_first {or and not near column term}
    if {[lsearch $loosest_first $kind] < [lsearch $loosest_first $outer]} {return ($text)}
    return $text
}

# Opens `db` afresh with the table `t`, where several rows may share a `name`, and the stop list.
proc create_random_table {rows names longest} {
    connect db
    db eval {CREATE TABLE t(id INTEGER PRIMARY KEY, name INTEGER, title TEXT, body TEXT);
             CREATE INDEX t_name ON t(name);
             CREATE TABLE stop(word)}
    foreach word $::STOPWORDS {db eval {INSERT INTO stop VALUES ($word)}}
    times $rows {insert_random_row [between 1 $names] $longest}
}

proc insert_random_row {name longest} {
    # A variable that is not set binds NULL.
    if {rand() < 0.8} {set title [random_text 3]}
    if {rand() < 0.9} {set body [random_text $longest]}
    db eval {INSERT INTO t(name, title, body) VALUES ($name, $title, $body)}
}

# Indexes `t` with the features named, and returns the evaluator's options for the same.
proc create_random_index {features} {
    set options {source=t key=name text='title,body'}
    set settings {}
    foreach {feature option setting} [list \
        stopwords stopwords=stop $::STOPWORDS \
        stems stemmer=english $::STEMS \
        weights weights='4,0.5' {title 4 body 0.5} \
        positions detail=positions {} \
        counts detail=counts {}] {
        if {$feature ni $features} continue
        lappend options $option
        lappend settings $feature $setting
    }
    db eval "CREATE VIRTUAL TABLE idx USING invindex([join $options ,])"
    return $settings
}

proc change_random_table {names longest} {
    set name [between 1 $names]
    set other [between 1 $names]
    set text [random_text $longest]
    switch [one_of {insert insert delete edit move}] {
        insert {insert_random_row $name $longest}
        delete {db eval {DELETE FROM t WHERE name = $name}}
        edit {db eval {UPDATE t SET body = $text WHERE name = $name}}
        move {db eval {UPDATE t SET name = $other WHERE name = $name}}
    }
}

proc load_random_table {settings} {
    set documents {}
    db eval {SELECT name, title, body FROM t ORDER BY name, id} {
        dict lappend documents $name
        if {$title ne "NULL"} {dict lappend documents $name title $title}
        if {$body ne "NULL"} {dict lappend documents $name body $body}
    }
    evaluator::load $documents {*}$settings
}
