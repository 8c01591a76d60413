#include "store/snapshot.h"

#include "base/hash.h"
#include "base/sql.h"
#include "store/lengths.h"
#include "store/old_format.h"

// The manifest's flags. A manifest says its own format, so that it can be read before the options.
enum { HAS_GARBAGE = 1, IS_PAST_FORMAT1 = 2, HAS_ARCHIVES = 4 };

static Deletions *deletions_create(Task *task, size_t count) {
    uint64_t size = sizeof(Deletions) + (uint64_t)count * sizeof(uint32_t);
    Deletions *deletions = allocate(task, 1, size_or_most(size));
    if (deletions)
        *deletions = (Deletions){.references = 1, .count = count};
    return deletions;
}

static void deletions_release(Deletions *deletions) {
    if (deletions && --deletions->references == 0)
        free(deletions);
}

bool member_read_column_tokens(Task *task, Member *member, ByteReader *in) {
    uint32_t columns = member->segment->summary.columns;
    if (columns > reader_rest(in).size && columns > 1)
        reader_fail(in);
    if (columns > 1 && !in->failed)
        member->column_tokens = allocate(task, columns, sizeof *member->column_tokens);
    for (uint32_t column = 0; member->column_tokens && column < columns; column++)
        member->column_tokens[column] = read_varint(in);
    return task_ok(task);
}

static void subtract_column_tokens(Task *task, Member *member, const Numbers *documents) {
    for (size_t i = 0; member->column_tokens && i < documents->count && task_tick(task, i); i++)
        for (uint32_t column = 0; column < member->segment->summary.columns; column++)
            member->column_tokens[column] -=
                column_length(task, member->segment, documents->items[i], column);
}

bool member_delete(Task *task, Member *member, const Numbers *documents) {
    const uint32_t *old = member->deleted ? member->deleted->documents : NULL;
    size_t old_count = old ? member->deleted->count : 0, copied = 0;
    Deletions *all = deletions_create(task, old_count + documents->count);
    if (!all)
        return false;
    for (size_t i = 0; i <= documents->count; i++) {
        uint32_t document = i < documents->count ? documents->items[i] : NO_MORE_DOCUMENTS;
        size_t end = first_at_least(old, copied, old_count, document);
        if (old)
            memcpy(all->documents + copied + i, old + copied, (end - copied) * sizeof *old);
        copied = end;
        if (i < documents->count)
            all->documents[copied + i] = document;
    }
    deletions_release(member->deleted);
    member->deleted = all;
    subtract_column_tokens(task, member, documents);
    return task_ok(task);
}

double member_live_share(const Member *member) {
    return (double)member->live.weight / ((double)member->segment->summary.totals.weight + 1e-9);
}

double member_live_bytes(const Member *member) {
    return (double)segment_bytes(member->segment) * MIN(member_live_share(member), 1);
}

void member_release(Member *member) {
    segment_release(member->segment);
    deletions_release(member->deleted);
    free(member->column_tokens);
}

static Member member_copy(Task *task, const Member *original) {
    Member copy = {original->segment, original->deleted, .live = original->live};
    copy.segment->references++;
    if (copy.deleted)
        copy.deleted->references++;
    size_t size = copy.segment->summary.columns * sizeof *copy.column_tokens;
    if (original->column_tokens && (copy.column_tokens = allocate(task, 1, size)))
        memcpy(copy.column_tokens, original->column_tokens, size);
    return copy;
}

Snapshot *snapshot_copy(Task *task, const Snapshot *original) {
    Snapshot *copy = allocate(task, 1, sizeof *copy);
    if (!copy)
        return NULL;
    copy->references = 1;
    if (!original)
        return copy;
    copy->options_hash = original->options_hash;
    copy->manifest_hash = original->manifest_hash;
    copy->has_garbage = original->has_garbage;
    for (size_t i = 0; i < original->archives.count; i++)
        ARRAY_PUSH(task, &copy->archives, original->archives.items[i]);
    ARRAY_RESERVE(task, &copy->members, original->members.count);
    for (size_t i = 0; i < original->members.count && task_ok(task); i++)
        copy->members.items[copy->members.count++] = member_copy(task, &original->members.items[i]);
    if (task_ok(task))
        return copy;
    snapshot_release(copy);
    return NULL;
}

void snapshot_release(Snapshot *snapshot) {
    if (!snapshot || --snapshot->references > 0)
        return;
    for (size_t i = 0; i < snapshot->members.count; i++)
        member_release(&snapshot->members.items[i]);
    ARRAY_FREE(&snapshot->members);
    ARRAY_FREE(&snapshot->archives);
    free(snapshot);
}

Totals snapshot_totals(const Snapshot *snapshot) {
    Totals totals = {0};
    for (size_t i = 0; i < snapshot->members.count; i++)
        totals_add(&totals, snapshot->members.items[i].live);
    return totals;
}

bool snapshot_has_archive(const Snapshot *snapshot, uint64_t stamp) {
    return snapshot->archives.count > 0 &&
           bsearch(&stamp, snapshot->archives.items, snapshot->archives.count, sizeof stamp,
                   wide_numbers_compare);
}

static void write_member(Task *task, Buffer *out, const Member *member) {
    size_t deleted = member->deleted ? member->deleted->count : 0;
    buffer_append_varint(task, out, member->segment->number);
    summary_write(task, out, &member->segment->summary);
    totals_write(task, out, member->live);
    buffer_append_varint(task, out, deleted);
    for (uint32_t i = 0, next = 0; i < deleted; next = member->deleted->documents[i++] + 1)
        buffer_append_varint(task, out, member->deleted->documents[i] - next);
    for (uint32_t i = 0; member->column_tokens && i < member->segment->summary.columns; i++)
        buffer_append_varint(task, out, member->column_tokens[i]);
}

static Member read_member(Task *task, Store *store, const OldFormat *old, ByteReader *in) {
    uint32_t number = read_varint32(in);
    SegmentSummary summary = old ? old->read_summary(in) : summary_read(in);
    Member member = {.segment = segment_create(task, store, number, summary.salt)};
    member.live = totals_read(in);
    uint64_t deleted = read_varint(in);
    if (number == 0 || !summary_is_sound(&summary) || deleted > reader_rest(in).size ||
        member.live.files > summary.documents ||
        member.live.files + member.live.skipped + deleted != summary.documents)
        reader_fail(in);
    if (!member.segment)
        return member;
    member.segment->summary = summary;
    member.segment->old_format = old;
    if (deleted > 0 && !in->failed)
        member.deleted = deletions_create(task, (size_t)deleted);
    for (uint64_t i = 0, next = 0; member.deleted && i < deleted; i++, next++) {
        next += read_varint32(in);
        member.deleted->documents[i] = (uint32_t)next;
        if (next >= summary.documents)
            reader_fail(in);
    }
    member_read_column_tokens(task, &member, in);
    return member;
}

// Readers size their memory and their loops by what the manifest claims, and a checksum can be
// forged. No claim is believed that the database is too small to bear out.
static void check_claims(Task *task, const Store *store, const Snapshot *snapshot) {
    enum { HARMLESS_BYTES = 1 << 20 };
    double claimed = 0;
    for (size_t i = 0; i < snapshot->members.count; i++)
        claimed += (double)segment_bytes(snapshot->members.items[i].segment);
    if (claimed <= (double)HARMLESS_BYTES)
        return;
    int64_t pages = sql_pragma(task, store->db, store->schema, "page_count", 0);
    int64_t held = pages * sql_pragma(task, store->db, store->schema, "page_size", 0);
    if (held > 0 && claimed > (double)held)
        task_corrupt(task, "the list of segments");
}

static Snapshot *read_manifest(Task *task, Store *store, Bytes manifest, uint64_t hash) {
    Snapshot *snapshot = snapshot_copy(task, NULL);
    if (!snapshot)
        return NULL;
    ByteReader in = reader_of(manifest);
    snapshot->manifest_hash = hash;
    snapshot->options_hash = read_u64(&in);
    uint64_t flags = read_varint(&in);
    const OldFormat *old = flags & IS_PAST_FORMAT1 ? NULL : store->format1;
    snapshot->has_garbage = flags & HAS_GARBAGE;
    for (uint64_t left = flags & HAS_ARCHIVES ? read_varint(&in) : 0;
         left > 0 && !in.failed && task_ok(task); left--)
        ARRAY_PUSH(task, &snapshot->archives, read_u64(&in));
    while (reader_has_more(&in) &&
           ARRAY_RESERVE(task, &snapshot->members, snapshot->members.count + 1) && task_ok(task))
        snapshot->members.items[snapshot->members.count++] = read_member(task, store, old, &in);
    if (in.failed)
        task_corrupt(task, "the list of segments");
    if (task_ok(task))
        check_claims(task, store, snapshot);
    if (task_ok(task))
        return snapshot;
    snapshot_release(snapshot);
    return NULL;
}

Snapshot *snapshot_load(Task *task, Store *store, Snapshot *known) {
    Chunk *record = store_read_record(task, store, RECORD_MANIFEST);
    if (!record)
        return NULL;
    Bytes manifest = {record->bytes, record->size};
    uint64_t hash = hash_bytes(manifest, 0);
    Snapshot *snapshot = known && known->manifest_hash == hash
                             ? snapshot_retain(known)
                             : read_manifest(task, store, manifest, hash);
    chunk_release(record);
    return snapshot;
}

bool snapshot_save(Task *task, Store *store, Snapshot *snapshot) {
    Buffer manifest = {0};
    buffer_append_u64(task, &manifest, snapshot->options_hash);
    buffer_append_varint(task, &manifest,
                         IS_PAST_FORMAT1 | (snapshot->has_garbage ? HAS_GARBAGE : 0) |
                             (snapshot->archives.count > 0 ? HAS_ARCHIVES : 0));
    if (snapshot->archives.count > 0)
        buffer_append_varint(task, &manifest, snapshot->archives.count);
    for (size_t i = 0; i < snapshot->archives.count; i++)
        buffer_append_u64(task, &manifest, snapshot->archives.items[i]);
    for (size_t i = 0; i < snapshot->members.count; i++)
        write_member(task, &manifest, &snapshot->members.items[i]);
    uint64_t hash = hash_bytes(buffer_bytes(&manifest), 0);
    if (hash != snapshot->manifest_hash)
        store_write_record(task, store, RECORD_MANIFEST, buffer_bytes(&manifest));
    snapshot->manifest_hash = hash;
    buffer_free(&manifest);
    return task_ok(task);
}

void pin_set(Pin *pin, Store *store, Snapshot *snapshot) {
    *pin = (Pin){store->pins, snapshot_retain(snapshot)};
    store->pins = pin;
}

void pin_clear(Pin *pin, Store *store) {
    if (!pin->snapshot)
        return;
    Pin **link = &store->pins;
    while (*link != pin)
        link = &(*link)->next;
    *link = pin->next;
    snapshot_release(pin->snapshot);
    *pin = (Pin){0};
}
