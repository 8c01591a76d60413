// The process's memory, in pages.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether this much more address space could be had. `ulimit -v` limits it, used or not.
bool pages_can_reserve(size_t size);

// The rest is advice about the whole pages inside a block from malloc. It may be ignored.

void pages_prefer_huge(void *block, size_t size);

// For a block that is about to be freed: malloc would keep its pages for this thread alone.
void pages_give_back(void *block, size_t size);
