#include "os/processors.h"

#include "base/array.h"
#include "os/windows/system.h"

unsigned usable_processors(unsigned most) {
    DWORD_PTR own = 0, all = 0;
    // The mask is empty where the process spans several groups of 64 processors.
    return GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own
               ? MIN((unsigned)__builtin_popcountll(own), most)
               : most;
}
