# What the tests of frameworks and tools share: two Pythons, and a judge of the index `idx`.

use ../packages/adopter

# Debian's tools are the oldest that are tested, and conda-forge's the newest.
set PYTHONS {debian conda}
set BIN(debian) $SCRATCH/bin:[file dirname [auto_execok $PYTHON]]
set BIN(conda) $ROOT/build/tools/bin
testConstraint debian 1
testConstraint conda [file isdirectory $BIN(conda)]
set PLAIN_PATH $env(PATH)
set SHELL [auto_execok $SHELL]

# Moves to an empty directory, where `python` and the tools are these, and have the wheel.
proc start_with {python} {
    set ::env(PYTHONPATH) $::SCRATCH/site
    if {![file exists $::SCRATCH/site]} {
        exec $::PYTHON -m pip install --quiet --target $::SCRATCH/site $::WHEEL 2>@1
        file mkdir $::SCRATCH/bin
        file link -symbolic $::SCRATCH/bin/python [auto_execok $::PYTHON]
    }
    set ::env(PATH) $::BIN($python):$::PLAIN_PATH
    cd [directory_of {}]
}

proc unindented {code} {
    regexp {^\n( *)} $code -> indent
    regsub -all -line "^$indent" [string trimright $code]\n {}
}

# What a program prints. Warnings are no failure, but explain one.
proc run {args} {
    if {[catch {exec {*}$args 2> $::SCRATCH/errors} printed]} {
        error "$printed\n[read_bytes $::SCRATCH/errors]"
    }
    return $printed
}

proc python {code} {
    run python -c [unindented $code]
}

proc replace_in {path old new} {
    set text [read_bytes $path]
    if {[string first $old $text] < 0} {
        error "$path lacks '$old'"
    }
    write_bytes $path [string map [list $old $new] $text]
}

proc plain_sql {path sql} {
    connect_plain db $path
    try {db eval $sql} finally {db close}
}

proc schema_of {path} {
    plain_sql $path {SELECT name FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY name}
}

# Has a program without the extension turn the first note into tea, or out of it. Then says whether
# a search agrees with LIKE, what invindex_check finds, and whether the table has our triggers.
proc health_of {path {table notes}} {
    plain_sql $path "UPDATE $table SET body = iif(body LIKE '%tea%', 'milk', 'iced tea')
                     WHERE id = (SELECT min(id) FROM $table)"
    connect db $path
    set expected [db eval "SELECT id FROM $table WHERE body LIKE '%tea%' ORDER BY id"]
    set found [db eval {SELECT file FROM idx_search('tea') ORDER BY file}]
    set check [db eval {SELECT invindex_check('idx')}]
    set has_triggers [db exists {SELECT 1 FROM sqlite_schema WHERE type = 'trigger'
                                 AND tbl_name = $table AND sql LIKE '%/* invindex %'}]
    db close
    list [expr {$found eq $expected && $found ne {} ? "right" : "($found) for ($expected)"}] \
        {*}$check [expr {$has_triggers ? "followed" : "unfollowed"}]
}

set HEALTHY {right ok followed}
set AWAITS_REFRESH {right ok unfollowed}

proc make_notes {path} {
    connect db $path
    db eval {
        CREATE TABLE notes(id INTEGER PRIMARY KEY, body TEXT, topic TEXT);
        INSERT INTO notes VALUES (1, 'green tea and toast', 'a'), (2, 'coffee', 'b');
        CREATE VIRTUAL TABLE idx USING invindex(source=notes, text=body);
    }
    plain_sql $path {INSERT INTO notes VALUES (3, 'tea', 'a')}
}
