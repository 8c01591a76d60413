// There is nothing to do: libarchive is compiled to use UTF-8, whatever the locale. See its
// config.h.
#include "os/locale.h"

bool utf8_locale_enter(Task *task, ThreadLocale *locale) {
    (void)locale;
    return task_ok(task);
}

void utf8_locale_leave(ThreadLocale *locale) {
    (void)locale;
}

void utf8_locale_free(ThreadLocale *locale) {
    (void)locale;
}
