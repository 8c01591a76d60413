// Time.
#pragma once

#include <stdint.h>

// A time of day, as files have it: since 1970.
typedef struct {
    int64_t seconds, nanoseconds;
} Moment;

Moment moment_now(void);

// Elapsed time, for progress lines and for waits that must not last.
double monotonic_seconds(void);

// It may return early.
void sleep_milliseconds(unsigned milliseconds);
