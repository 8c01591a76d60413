// All that musl's iconv needs of this header.
#pragma once

#define hidden
