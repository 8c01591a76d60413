#include "os/processors.h"

#include "base/array.h"

#include <sched.h>
#include <unistd.h>

unsigned usable_processors(unsigned most) {
#ifdef __APPLE__
    return MIN((unsigned)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), most);
#else
    cpu_set_t set;
    // The call fails where there are more processors than a set can hold.
    return sched_getaffinity(0, sizeof set, &set) == 0 ? MIN((unsigned)CPU_COUNT(&set), most)
                                                       : most;
#endif
}
