// bzip2 calls this in states that no input leads to. Its own handler would print, and exit.
void bz_internal_error(int code) {
    (void)code;
}
