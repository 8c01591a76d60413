// Decimal numbers in text. strtod will not do: it follows the host's locale.
#pragma once

#include "base/bytes.h"

// Reads all of `text` as SQLite reads a number, white space around it allowed. The result is
// exact for a few digits, and otherwise good to about 15.
bool number_parse(Bytes text, double *value);
