// All that musl's iconv needs of this header.
#pragma once

#ifdef __linux__
#include_next <features.h>
#endif

#define hidden
