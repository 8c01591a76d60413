// Linear memory only grows: nothing can be reserved, and nothing given back.
#include "os/pages.h"

bool pages_can_reserve(size_t size) {
    (void)size;
    return false;
}

void pages_prefer_huge(void *block, size_t size) {
    (void)block, (void)size;
}

void pages_give_back(void *block, size_t size) {
    (void)block, (void)size;
}
