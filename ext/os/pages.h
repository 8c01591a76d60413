// Advice to the system about the whole pages inside a block from malloc. It may be ignored.
#pragma once

#include <stddef.h>

void pages_prefer_huge(void *block, size_t size);

// For a block that is about to be freed: malloc would keep its pages for this thread alone.
void pages_give_back(void *block, size_t size);
