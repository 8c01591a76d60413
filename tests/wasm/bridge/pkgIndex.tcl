# With this directory in TCLLIBPATH, the suite's connections are made in WebAssembly.
package ifneeded sqlite3 99 [list source -encoding utf-8 [file join $dir suite.tcl]]
