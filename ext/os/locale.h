// libarchive gives a name in the thread's character set, and in the C locale none beyond ASCII.
#pragma once

#include "base/task.h"

typedef struct {
    void *own, *before;
} ThreadLocale;

// Gives the calling thread, and no other, the character set UTF-8. Making the locale takes some
// microseconds and a lock, so it is kept: `locale` starts zeroed, and can be entered again.
bool utf8_locale_enter(Task *task, ThreadLocale *locale);
// Gives the thread back what it had. Does nothing unless it was entered.
void utf8_locale_leave(ThreadLocale *locale);
// Leaves it too.
void utf8_locale_free(ThreadLocale *locale);
