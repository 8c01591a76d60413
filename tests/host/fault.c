#include "fault.h"

#include <signal.h>
#include <stdatomic.h>

static Fault armed;
static atomic_long events;

void fault_arm(Fault fault) {
    armed = fault;
    events = 0;
}

long fault_disarm(void) {
    armed = (Fault){0};
    return events;
}

bool fault_strikes(Event event) {
    if (event != armed.event)
        return false;
    // Relaxed, or the counter would order the threads and hide their races from ThreadSanitizer.
    long number = atomic_fetch_add_explicit(&events, 1, memory_order_relaxed) + 1;
    if (armed.number == 0 || number < armed.number)
        return false;
    if (number == armed.number && armed.effect == EFFECT_INTERRUPT)
        sqlite3_interrupt(armed.db);
    if (armed.effect == EFFECT_KILL)
        raise(SIGKILL);
    return armed.effect == EFFECT_ALWAYS || armed.effect == EFFECT_FULL ||
           (armed.effect == EFFECT_ONCE && number == armed.number);
}

Effect fault_effect(void) {
    return armed.effect;
}
