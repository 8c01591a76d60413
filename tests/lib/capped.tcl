# A shell under caps on its memory and processor time.

# Runs the SQL with the extension loaded, and returns the values that it prints, or its error.
proc capped {mebibytes seconds sql} {
    set opening ".load [quoted $::EXTENSION]\n.separator \"\\n\"\nPRAGMA synchronous = OFF;"
    write_text script.sql "$opening\n$sql;\n"
    set limits "ulimit -d [expr {$mebibytes * 1024}] && ulimit -t $seconds"
    catch {exec sh -c "$limits && exec \"\$@\"" sh \
        timeout [expr {10 * $seconds}] $::SHELL -bail capped.db < script.sql 2>@1} output
    file delete capped.db
    split $output \n
}
