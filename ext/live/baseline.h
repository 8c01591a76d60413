// A migration can drop the triggers, write, and put them back, and leave no trace but a new
// schema_version. So a live index records the version under which it was last in step, and trusts
// its log only while that is still the version.
#pragma once

#include "store/store.h"

typedef struct {
    int64_t version;
    // A restored or copied database counts versions afresh, and could hit the same one by chance.
    uint64_t triggers;
} Baseline;

// `kept` may be NULL.
int64_t schema_version(Task *task, const Store *store, sqlite3_stmt **kept);

// A baseline that is missing or damaged is simply not current.
// A lost or damaged baseline is of no version.
Baseline baseline_read(Task *task, Store *store);
bool baseline_is_current(Task *task, Store *store, int64_t version);
bool baseline_write(Task *task, Store *store, int64_t version);

// After DDL of our own: moves each current baseline in the store's schema on to the new version.
bool baselines_carry(Task *task, const Store *store, int64_t before, int64_t after);
