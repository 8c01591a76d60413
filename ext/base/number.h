// Decimal numbers in text. strtod alone will not do: it follows the host's locale.
#pragma once

#include "base/bytes.h"

// Reads all of `text` as SQLite reads a number, white space around it allowed.
bool number_parse(Bytes text, double *value);
