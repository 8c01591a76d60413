# Archives written byte by byte, for what tar and zip will not write; and the oracle for the rest.

use history
use verdicts

set PACKERS {gz gzip bz2 bzip2 xz xz zst zstd}

proc packed {extension bytes} {
    write_bytes to-pack $bytes
    if {$::IS_WINDOWS && $extension ne "zst"} {
        set code {open('was-packed', 'wb').write(__import__(sys.argv[1]).compress(open('to-pack', 'rb').read()))}
        python $code [dict get {gz gzip bz2 bz2 xz lzma} $extension]
    } else {
        exec [dict get $::PACKERS $extension] -c < to-pack > was-packed
    }
    read_bytes was-packed
}

proc tar_header {name size {type 0} {target {}}} {
    set header [binary format a100a8a8a8a12a12A8a1a100a8a247 $name 0000644 0000000 0000000 \
                    [format %011o $size] 00000000000 {} $type $target "ustar\x0000" {}]
    binary scan $header cu* bytes
    string replace $header 148 155 [format "%06o\0 " [tcl::mathop::+ {*}$bytes]]
}

proc tar_member {name bytes {type 0}} {
    set size [string length $bytes]
    string cat [tar_header $name $size $type] $bytes [string repeat \0 [expr {-$size % 512}]]
}

set TAR_END [string repeat \0 1024]

# `members` are names and bytes. Bytes that begin with => make a hard link, and -> a symbolic one.
proc tar_of {members} {
    set tar {}
    foreach {name bytes} $members {
        if {[regexp {^([=-])>(.*)} $bytes - kind target]} {
            append tar [tar_header $name 0 [expr {$kind eq "=" ? 1 : 2}] $target]
        } else {
            append tar [tar_member $name $bytes [expr {[string match */ $name] ? 5 : 0}]]
        }
    }
    return $tar$::TAR_END
}

# As MS-DOS would write it. The flag 0x800 says that names are UTF-8.
proc zip_of {members {flags 0}} {
    lassign {0} offset data directory
    foreach {name bytes} $members {
        set deflated [zlib deflate $bytes]
        set fields [binary format sssiiiiss 20 $flags 8 0x210000 [zlib crc32 $bytes] \
                        [string length $deflated] [string length $bytes] [string length $name] 0]
        append directory PK\1\2 [binary format s 20] $fields \
            [binary format sssii 0 0 0 0 $offset] $name
        append data PK\3\4 $fields $name $deflated
        incr offset [expr {30 + [string length $name] + [string length $deflated]}]
    }
    set count [expr {[llength $members] / 2}]
    string cat $data $directory PK\5\6 [binary format ssssiis 0 0 $count $count \
        [string length $directory] $offset 0]
}

# Of the kind that the name says.
proc write_archive {path members} {
    set extension [string range [file extension $path] 1 end]
    set bytes [expr {$extension eq "zip" ? [zip_of $members] : [tar_of $members]}]
    write_bytes $path [expr {$extension in {zip tar} ? $bytes : [packed $extension $bytes]}]
}

# Each row of idx_files, with its text or else its status.
proc documents {} {
    db eval {SELECT file, iif(status = 'indexed', invindex_text('idx', file), status) FROM idx_files}
}

# A file that has only just changed has no stamp.
proc let_settle {path} {
    after [expr {!$::IS_WINDOWS && [string match *.000000000 [exec stat -c %.9Z $path]] ? 2100 : 40}]
}
