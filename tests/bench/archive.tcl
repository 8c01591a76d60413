# A build from the Linux source's .tar.xz, against decompressing it.

proc bench_archive {} {
    section Building
    set archive /usr/src/linux-source-6.1.tar.xz
    set statement [create_statement $archive {}]
    warm $archive
    set times [alternate {
        ours {
            fresh_database ours $::WORK/scratch.db
            seconds {ours eval $statement}
        }
        xz {seconds {exec xz -d -T1 < $archive > /dev/null}}
    } 3]
    set listed [exec tar -tf $archive | grep -cvE {/$|/\.}]
    require {[ours onecolumn {SELECT count(*) FROM idx_files}] == $listed} "every member is listed"
    set largest [ours onecolumn {SELECT max(bytes) FROM idx_files}]
    report_cost "Build from the Linux `.tar.xz`, against `xz -d`" [dict get $times ours] \
        [dict get $times xz] 1.3
    report_peak "Linux `.tar.xz`" [allowance 256 $largest] [shell_command $statement]
}
