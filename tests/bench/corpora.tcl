# The corpora, unpacked from their Debian packages on first use.

proc linux_directory {} {
    set directory $::WORK/linux-source-6.1
    if {![file exists $directory]} {
        file mkdir $::WORK/unpacking
        exec tar -xf /usr/src/linux-source-6.1.tar.xz -C $::WORK/unpacking
        file rename $::WORK/unpacking/linux-source-6.1 $directory
    }
    return $directory
}

# The files that a default `dir` reads, in its order.
proc files_in {directory} {
    lsort [split [exec find $directory -name .* -prune -o -type f -print] \n]
}

# Both sides are timed with their input in the system's cache.
proc warm {path} {
    exec find $path -type f -exec cat {{}} + > /dev/null
}

proc dictionary_number {digits} {
    set number 0
    foreach digit [split $digits {}] {
        set value [string first $digit ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/]
        set number [expr {$number * 64 + $value}]
    }
    return $number
}

# A database with entries(id, body): GCIDE, an entry a row, `copies` times over. Its few bytes
# beyond ASCII become spaces, so that both sides see the same words.
proc gcide_database {{copies 1}} {
    set path $::WORK/gcide-$copies.db
    if {[file exists $path]} {
        return $path
    }
    set channel [open {|gzip -dc /usr/share/dictd/gcide.dict.dz} rb]
    set text [regsub -all {[\x80-\xff]} [read $channel] { }]
    close $channel
    set channel [open /usr/share/dictd/gcide.index rb]
    foreach line [split [string trimright [read $channel]] \n] {
        lassign [split $line \t] - offset size
        set entries([dictionary_number $offset]) [dictionary_number $size]
    }
    close $channel
    fresh_database corpus $path.new
    corpus transaction {
        corpus eval {CREATE TABLE entries(id INTEGER PRIMARY KEY, body TEXT)}
        foreach offset [concat {*}[lrepeat $copies [lsort -integer [array names entries]]]] {
            set body [string range $text $offset [expr {$offset + $entries($offset) - 1}]]
            corpus eval {INSERT INTO entries(body) VALUES (CAST($body AS TEXT))}
        }
    }
    corpus close
    file rename $path.new $path
    return $path
}
