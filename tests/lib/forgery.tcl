# Rewrites the stored index `idx` of the connection `db`, which has one segment and two columns, and gives each row
# the checksum that fits it. Damage does not do that; an author of a hostile database does.

testConstraint forgery [expr {$tcl_platform(platform) eq "unix" && [file exists $ROOT/build/static/xxh3.so]}]

namespace eval forgery {
    variable STREAMS {dictionary postings lengths ends keys records stamps positions spans lists}
    variable MANIFEST 3
    # What follows the segment's salt in the manifest, each a varint.
    variable NUMBERS [list documents words columns length_shift root {*}$STREAMS \
        files skipped tokens rows weight live_files live_skipped live_tokens live_rows live_weight \
        deleted title_tokens body_tokens]
    variable SALT_AT 10
}

proc forgery::begin {} {
    db config defensive 0
    db eval {SELECT load_extension($::ROOT || '/build/static/xxh3.so')}
}

proc forgery::row {id} {
    db onecolumn {SELECT bytes FROM idx_data WHERE id = $id}
}

proc forgery::seal {id bytes} {
    if {$id >> 32} {
        binary scan [row $forgery::MANIFEST] @${forgery::SALT_AT}w salt
    } else {
        set salt [expr {$::HAS_TINY_BLOCKS ? 132 : 0}]
    }
    set seed [expr {wide($salt + ($id & 0xffffffff))}]
    set hash [binary format w [db onecolumn {SELECT xxh3(@bytes, 0)}]]
    db eval {REPLACE INTO idx_data VALUES ($id, xxh3(@hash, $seed), @bytes)}
}

# Replaces the one place in a stream's first chunk that holds `old`.
proc forgery::replace {stream old new} {
    set id [expr {1 << 32 | [lsearch $forgery::STREAMS $stream] << 28}]
    set bytes [row $id]
    set at [string first $old $bytes]
    if {$at < 0 || $at != [string last $old $bytes]} {
        error "not once in the $stream: [binary encode hex $old] in [binary encode hex $bytes]"
    }
    seal $id [string replace $bytes $at $at+[expr {[string length $old] - 1}] $new]
}

proc forgery::varint {number} {
    set bytes {}
    for {} {$number >= 128} {set number [expr {$number >> 7}]} {
        lappend bytes [expr {$number & 127 | 128}]
    }
    binary format c* [lappend bytes $number]
}

# Changes some of NUMBERS, given as a dictionary.
proc forgery::claim {changes} {
    set head [string range [row $forgery::MANIFEST] 0 $forgery::SALT_AT+7]
    binary scan [row $forgery::MANIFEST] @[string length $head]cu* bytes
    foreach name $forgery::NUMBERS {
        lassign {0 0 128} number shift byte
        for {} {$byte >= 128} {incr shift 7} {
            set bytes [lassign $bytes byte]
            incr number [expr {($byte & 127) << $shift}]
        }
        append head [varint [dict get [dict merge [list $name $number] $changes] $name]]
    }
    seal $forgery::MANIFEST $head
}
