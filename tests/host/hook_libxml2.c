// libxml2's allocations are events of their own, since it may leak when one fails.
#include "fault.h"

#include <errno.h>
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__real_realloc(void *old, size_t size);

static void *resize(void *old, size_t size) {
    if (!fault_strikes(EVENT_XML_MALLOC))
        return __real_realloc(old, size);
    errno = ENOMEM;
    return NULL;
}

static void *take(size_t size) {
    return resize(NULL, size);
}

static char *copy(const char *text) {
    size_t size = strlen(text) + 1;
    char *twin = take(size);
    return twin ? memcpy(twin, text, size) : NULL;
}

void hook_libxml2_memory(void) {
    xmlMemSetup(free, take, resize, copy);
}
