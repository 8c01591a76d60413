// Lets a connection tend its live indexes as it commits.
//
// Only a virtual table that a transaction writes to is told of the commit while it can still write.
// So when a trigger logs a write, we run a DELETE of no rows on an index's NAME_info, which thereby
// joins the transaction. One table serves for all the indexes in all the schemas.
#pragma once

#include "index/index.h"

// These two fail only if SQLite has rolled the transaction back.
bool autostore_join(Task *task, Connection *connection);
bool autostore_before_commit(Task *task, Connection *connection);

// For the table's xBegin; and for its xCommit and xRollback, or its being dropped.
void autostore_begin_transaction(Connection *connection);
void autostore_end_transaction(Connection *connection, bool has_committed);

// A connection cannot close while we hold statements, so this frees them if no table is connected.
void autostore_close(Connection *connection);
