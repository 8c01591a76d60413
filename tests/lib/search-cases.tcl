# Tables of examples for idx_search, on the index `idx` of the connection `db`.

# The files that match, by name rather than by score.
proc found {query {settings {}}} {
    lsort [db eval {SELECT file FROM idx_search($query, $settings)}]
}

# A test for each query and the files that it must match.
proc finds {name cases {settings {}}} {
    foreach {query files} $cases {
        test $name-[incr number] $query -body [list found $query $settings] -result $files
    }
}

# Opens `db` afresh, with the table `stop` of these words.
proc connect_with_stopwords {words} {
    connect db
    db eval {CREATE TABLE stop(word)}
    foreach word $words {db eval {INSERT INTO stop VALUES ($word)}}
}

# Opens `db` afresh, with `idx` over the table `t` of these ids, titles and bodies.
proc index_of_rows {rows {options {}} {stopwords {}}} {
    connect_with_stopwords $stopwords
    db eval {CREATE TABLE t(id INTEGER PRIMARY KEY, title TEXT, body TEXT)}
    foreach {id title body} $rows {db eval {INSERT INTO t VALUES ($id, $title, $body)}}
    if {$stopwords ne {}} {set options "stopwords=stop, $options"}
    db eval "CREATE VIRTUAL TABLE idx USING invindex(source=t, text='title,body', $options)"
}

# Like index_of, with a stop list.
proc index_without {stopwords files {options {}}} {
    connect_with_stopwords $stopwords
    set directory [quoted [directory_of $files]]
    db eval "CREATE VIRTUAL TABLE idx USING invindex(dir=$directory, stopwords=stop, $options)"
}
