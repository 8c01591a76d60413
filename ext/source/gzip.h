// Unpacks a gzip file.
#pragma once

#include "source/file.h"

// The file must outlive the new stream. NULL on failure.
Stream *gzip_open(Task *task, FileStream *file);
