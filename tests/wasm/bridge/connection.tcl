# `wasm::open NAME PATH` makes a command like that of SQLite's Tcl binding, for a connection in the
# WebAssembly build. WASM_HOST says where that runs: node or chromium. Unlike the binding, it fetches
# all of a statement's rows before it runs a script on them.

namespace eval wasm {
    variable PIPE [file join [file dirname [file normalize [info script]]] pipe.mjs]
    variable channel {}
    variable last_code

    proc text {value} {
        binary encode base64 [encoding convertto utf-8 $value]
    }

    # A request is a line of words, and its answer a line that is a list.
    proc ask {args} {
        variable channel
        variable PIPE
        if {$channel eq {}} {
            set channel [::open |[list node $PIPE 2>@stderr] r+]
            fconfigure $channel -encoding utf-8 -translation lf
        }
        puts $channel [join $args]
        flush $channel
        if {[gets $channel answer] < 0} {error "the WebAssembly host has gone"}
        lassign $answer code result
        if {$code != 0} {
            set ::wasm::last_code $code
            error $result
        }
        return $result
    }

    # As the binding does, this takes a value's type from how Tcl holds it.
    proc typed {sigil value} {
        set held [::tcl::unsupported::representation $value]
        if {$sigil eq "@" || [string match {value is a bytearray *no string representation} $held]} {
            return b[binary encode base64 $value]
        }
        switch [lindex [split [string range $held 0 30]] 3] {
            int - wideInt {return i[expr {$value}]}
            double {return r[expr {$value}]}
            default {return t[text $value]}
        }
    }

    proc bindings {level sql} {
        set bindings {}
        foreach {parameter sigil name} \
            [regexp -all -inline {([$:@])((?:::|\w)+(?:\([^()\s]*\))?)} $sql] {
            if {![uplevel $level [list info exists $name]] ||
                [uplevel $level [list array exists $name]]} continue
            lappend bindings [text $parameter] [typed $sigil [uplevel $level [list set $name]]]
        }
        return $bindings
    }

    # For each statement that gives rows, its columns and its values.
    proc query {id level sql most_rows} {
        set ::wasm::last_code 0
        set results {}
        foreach {columns cells} [ask run $id $most_rows [text $sql] {*}[bindings $level $sql]] {
            lappend results $columns [lmap {type value} $cells {
                switch $type {
                    t {set value}
                    i {expr {wide($value)}}
                    r {expr {double($value)}}
                    b {binary decode base64 $value}
                    n {set ::wasm::null($id)}
                }
            }]
        }
        return $results
    }

    proc joined {results} {
        set all {}
        foreach {- values} $results {lappend all {*}$values}
        return $all
    }

    proc for_each_row {level results array script} {
        foreach {columns values} $results {
            if {$array ne {}} {uplevel $level [list set ${array}(*) $columns]}
            set names [lmap name $columns {expr {$array eq {} ? $name : "${array}($name)"}}]
            set code [catch {uplevel $level [list foreach $names $values $script]} result options]
            if {$code != 0} {return -options [dict incr options -level] $result}
        }
    }

    # The suite's only authorizer is that of lib/history.tcl, whose rule is passed on.
    proc connection {name id method args} {
        set level #[expr {[info level] - 1}]
        switch $method {
            eval {
                set results [query $id $level [lindex $args 0] Infinity]
                if {[llength $args] == 1} {return [joined $results]}
                tailcall ::wasm::for_each_row $level $results \
                    [lindex [lrange $args 1 end-1] 0] [lindex $args end]
            }
            one - onecolumn {lindex [query $id $level [lindex $args 0] 1] 1 0}
            exists {expr {[llength [query $id $level [lindex $args 0] 1]] > 0}}
            transaction {
                query $id $level {SAVEPOINT bridge} 0
                try {uplevel $level [lindex $args end]} on error {message options} {
                    query $id $level {ROLLBACK TO bridge} 0
                    return -options $options $message
                } finally {query $id $level {RELEASE bridge} 0}
            }
            changes - total_changes - last_insert_rowid {
                lindex [query $id $level "SELECT ${method}()" 1] 1 0
            }
            version {lindex [query $id $level {SELECT sqlite_version()} 1] 1 0}
            errorcode {set ::wasm::last_code}
            nullvalue {set ::wasm::null($id) [lindex $args 0]}
            config {ask config $id {*}$args}
            authorizer {ask authorize $id {*}[concat {*}[lrange [lindex $args 0] 2 end]]}
            serialize {binary decode base64 [ask serialize $id]}
            deserialize {ask deserialize $id [binary encode base64 [lindex $args end]]}
            restore {ask restore $id [binary encode base64 [read_bytes [lindex $args end]]]}
            cache - enable_load_extension {}
            close {
                rename ::$name {}
                ask close $id
            }
            default {error "the bridge to WebAssembly has no method $method"}
        }
    }

    # That build has no shared cache, so a URI's parameters are dropped.
    proc open {name path args} {
        regexp {^file:([^?]*)} $path -> path
        if {$path ni {:memory: {}}} {set path [file normalize $path]}
        set is_read_only [expr {[dict exists $args -readonly] && [dict get $args -readonly]}]
        set id [ask open [expr {$is_read_only ? "r" : "c"}] [text $path]]
        set ::wasm::null($id) {}
        interp alias {} ::$name {} ::wasm::connection $name $id
    }
}
