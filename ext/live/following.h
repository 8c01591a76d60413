// Decides how far a live index's log can be believed, since a migration can get past the triggers.
//
// It can drop them, write, and put them back. A trigger that is made again moves to the end of
// sqlite_schema, while VACUUM keeps triggers and virtual tables in their order. So one of our
// virtual tables, the anchor, is made after the triggers, and they have been there all along if
// they still precede it. Where no anchor could be made, an unchanged schema version shows the same.
//
// It can also make a unique index, through which REPLACE pushes rows out unseen, and drop it again.
// So rows of the log that were written under an unknown schema call for a count of the table. To
// spare readers that, a commit that knows of no such deletion writes the current schema version
// into the log's last row. This vouch clears all the rows up to it.
#pragma once

#include "live/log.h"
#include "options/setup.h"

#define ANCHOR_SUFFIX "tokens"

typedef enum {
    LOG_IS_DEAD,   // the triggers are gone, or are not the right ones
    LOG_HAS_A_GAP, // they are right, but may have been away since the index was last stored
    LOG_IS_WHOLE,
} LogState;

typedef struct {
    LogState log;
    bool is_anchored;
    bool has_unique_index;   // from CREATE UNIQUE INDEX
    uint32_t schema_version; // 0 if an authorizer withholds it
    uint32_t baseline_version;
} Following;

Following following_read(Task *task, const Setup *setup, Store *store);

// Records the schema as it is, as one under which the stored index is in step and its log empty.
bool baseline_write(Task *task, const Setup *setup, Store *store);

// Whether rows may have been pushed out unseen by the writes that the log ends with.
bool may_hide_deletions(Task *task, const Following *following, Log *log, const Store *store,
                        LogRow last);

// Reads the shape, and fails unless the source is still an ordinary table that declares the key and
// the text columns.
bool live_source_shape(Task *task, const Setup *setup, sqlite3 *db, Shape *shape);
