# What the tests of the Spark job share: a Spark on loopback, and the comparison with a local build.

use ../packages/adopter
use history

set env(PATH) $ROOT/build/spark/bin:$env(PATH)
set env(SPARK_HOME) [exec find_spark_home.py]
set env(SPARK_CONF_DIR) $SCRATCH/conf
set env(SPARK_LOCAL_IP) 127.0.0.1
set env(SPARK_LOCAL_HOSTNAME) 127.0.0.1
set env(SPARK_LOCAL_DIRS) $SCRATCH
set env(JAVA_TOOL_OPTIONS) {-XX:TieredStopAtLevel=1 -XX:+UseSerialGC}
set JOB [glob $ROOT/build/spark/lib/python3.1?/site-packages]/sqlite_invindex/spark/__main__.py

# viewfs is a Hadoop file system that needs no server. It shows the scratch directory here.
set VIEW viewfs://test/scratch

write_text conf/spark-defaults.conf "
    spark.ui.enabled false
    spark.ui.showConsoleProgress false
    spark.master.rest.enabled false
    spark.driver.host 127.0.0.1
    spark.driver.bindAddress 127.0.0.1
    spark.hadoop.fs.viewfs.mounttable.test.link./scratch file://$SCRATCH
"

# Runs a command, and returns the job's summary or its error, without Spark's log.
proc outcome_of {args} {
    set has_failed [catch {exec {*}$args >& $::SCRATCH/log}]
    set log [encoding convertfrom utf-8 [read_bytes $::SCRATCH/log]]
    set pattern [expr {$has_failed ? {^error: .*} : {^.* from \d+ shards$}}]
    if {![regexp -line $pattern $log outcome]} {
        error $log
    }
    return $outcome
}

proc job {args} {
    outcome_of python -m sqlite_invindex.spark {*}$args
}

# Nothing, if the database holds what one local build with these options does.
proc difference_from_local {database directory options {setup {}}} {
    set queries {cat {cat OR plum} {"plum pear"} p* -fig}
    connect db $database
    set expected [fresh_contents $setup "dir=[quoted $directory], $options" $queries]
    set differences [difference [contents_of idx db $queries] $expected]
    db eval {SELECT invindex_check('idx')}
    return $differences
}
