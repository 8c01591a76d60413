// ICU's word boundaries, with the failures that ICU keeps quiet about made errors.
#pragma once

#include "base/array.h"

#include <unicode/utypes.h>

typedef struct Breaker Breaker;

// `locale` is a name such as ja, zh_TW or zh-Hant, or NULL. Failures leave no message in the task.
Breaker *breaker_open(Task *task, const char *locale);
void breaker_close(Breaker *breaker);

// Sets `boundaries` to those after the start of the text, in order.
void breaker_split(Task *task, Breaker *breaker, const UChar *units, size_t count,
                   Numbers *boundaries);
