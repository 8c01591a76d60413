# What the tests of the packages share: a newcomer's empty directory, and the manual's examples.

use verdicts

regexp {INVINDEX_VERSION "([^"]+)"} [read_bytes $ROOT/ext/invindex.h] -> VERSION
set TARGET linux-$tcl_platform(machine)
set TARBALL $ROOT/dist/invindex-$VERSION-$TARGET.tar.gz
set WHEEL $ROOT/dist/sqlite_invindex-$VERSION-py3-none-manylinux_2_17_$tcl_platform(machine).whl
set NPM_PACKAGE $ROOT/dist/sqlite-invindex-$VERSION.tgz
set PYTHON [setting PYTHON python3]
set env(CHECKOUT) $ROOT
set env(PIP_NO_INDEX) 1
set env(npm_config_offline) true

# The main job, on samples/animals.
set ANIMAL_LINES [join {
    bear->1:{(d2.txt,1,5)}
    cat->3:{(d1.txt,2,4),(d2.txt,3,5),(d4.txt,1,5)}
    dog->2:{(d1.txt,1,4),(d3.txt,1,3)}
    fox->3:{(d1.txt,1,4),(d2.txt,1,5),(d3.txt,1,3)}
    hen->1:{(d4.txt,1,5)}
    rabbit->1:{(d4.txt,1,5)}
    sheep->1:{(d4.txt,1,5)}
    wolf->2:{(d3.txt,1,3),(d4.txt,1,5)}
} \n]

# Moves to a new home directory, which holds only a copy of the samples.
proc move_in {} {
    cd [directory_of {}]
    set ::env(HOME) [pwd]
    follow embedding.md {{Installing and embedding}}
}

# A directory whose name would end an SQL string, with the animals in it.
proc animals_under_an_odd_name {} {
    set name "[directory_of {}]/it's, \"odd\"); --"
    file copy $::ROOT/samples/animals $name
    return $name
}

# Python's zipfile marks the names beyond ASCII as UTF-8.
proc write_zip {path directory} {
    exec $::PYTHON -X utf8 -m zipfile --create $path {*}[glob -directory $directory *]
}

proc write_docx {path text} {
    set schemas http://schemas.openxmlformats.org
    write_zip $path [directory_of [list _rels/.rels "
        <Relationships xmlns='$schemas/package/2006/relationships'><Relationship Id='r'
         Type='$schemas/officeDocument/2006/relationships/officeDocument'
         Target='word/document.xml'/></Relationships>
    " word/document.xml "
        <w:document xmlns:w='$schemas/wordprocessingml/2006/main'>
        <w:body><w:p><w:r><w:t>$text</w:t></w:r></w:p></w:body></w:document>
    "]]
}

# The code blocks under a heading, as a list of languages and texts.
proc blocks_under {page heading} {
    set text [encoding convertfrom utf-8 [read_bytes $::ROOT/docs/$page]]
    regexp "(?:^|\n)#+ $heading\n(.*)" $text -> text
    regsub "\n\n#+ .*" $text {} text
    set blocks {}
    foreach {- language body} [regexp -all -inline {\n```(\S+?)\n(.*?\n)```} $text] {
        lappend blocks $language $body
    }
    return $blocks
}

# Runs the examples under the headings, in one shell. Returns nothing if they print what is shown.
# A block that starts with a file's name, in a comment, is written to that file.
proc follow {page headings} {
    set script [set shown {}]
    foreach heading $headings {
        set blocks [blocks_under $page $heading]
        if {$blocks eq {}} {
            error "no example under '$heading'"
        }
        foreach {language body} $blocks {
            if {[regexp {^(?:#|//|--) (\S+\.\w+)(, at the end)?\n} $body -> file is_added]} {
                append script "cat [expr {$is_added eq {} ? {>} : {>>}}] $file << 'END'\n${body}END\n"
                continue
            }
            switch $language {
                sh {append script "{\n$body} > /dev/null\n"}
                python {append script "python << 'END'\n${body}END\n"}
                js {append script "node --input-type=module << 'END'\n${body}END\n"}
                text {append shown $body}
                console {
                    foreach {- command} [regexp -all -inline -line {^[$>] (.*)} $body] {
                        append script $command\n
                    }
                    append shown [regsub -all -line {^[$>] .*\n} $body {}]
                }
                default {error "cannot run a block of $language"}
            }
        }
    }
    if {[catch {exec -keepnewline sh -ec $script 2> $::SCRATCH/errors} printed]} {
        error "$printed\n[read_bytes $::SCRATCH/errors]"
    }
    expr {$printed eq $shown ? "" : "the page shows\n${shown}but this was printed:\n$printed"}
}
