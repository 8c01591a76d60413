// Unpacks gzip. A stream that does not begin as gzip does is passed on as it is.
#pragma once

#include "source/stream.h"

// `packed` must outlive the new stream. NULL on failure.
Stream *gzip_open(Task *task, Stream *packed);
