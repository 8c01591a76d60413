#include "invert/update.h"

#include "base/key.h"
#include "invert/crew.h"

// Called for each key that the source or the snapshot has. False ends the visit.
typedef bool Visitor(Task *task, void *context, const Entry *entry, FileLane *indexed);

// The source has its own task, so that its failure can be ranked among those of the documents.
static void visit_all(Task *task, Task *listing, Source *source, FileScan *files, Visitor *visit,
                      void *context) {
    Entry entry;
    bool has_entry = source->next(listing, source, &entry);
    FileLane *indexed = file_scan_first(task, files);
    for (size_t turn = 0; (has_entry || indexed) && task_ok(listing) && task_tick(task, turn);
         turn++) {
        int order = !indexed ? -1 : !has_entry ? 1 : key_compare(entry.key, indexed->key);
        if (!visit(task, context, order <= 0 ? &entry : NULL, order >= 0 ? indexed : NULL))
            return;
        if (order <= 0)
            has_entry = source->next(listing, source, &entry);
        if (order >= 0)
            indexed = file_scan_next(task, files);
    }
}

static void visit_keys(Task *task, Task *listing, Source *source, FileScan *files,
                       const StringList *keys, Visitor *visit, void *context) {
    for (size_t i = 0; i < string_count(keys) && task_ok(task); i++) {
        Entry entry;
        bool has_entry = source->find(listing, source, string_at(keys, i), &entry);
        FileLane *indexed = file_scan_find(task, files, string_at(keys, i));
        if (!task_ok(listing) ||
            ((has_entry || indexed) && !visit(task, context, has_entry ? &entry : NULL, indexed)))
            return;
    }
}

typedef struct {
    Update *update;
    Crew *crew;
} Run;

static void record(Task *task, Update *update, const JobItem *item) {
    const Previous *previous = &item->previous;
    Changes *changes = &update->changes;
    if (item->outcome == OUTCOME_SAME) {
        if (item->entry.stamp != previous->stamp)
            revision_restamp(task, update->revision, previous->address, item->entry.stamp);
        return;
    }
    bool is_new = item->outcome == OUTCOME_NEW, was_document = previous->totals.files > 0;
    bool is_document = is_new && item->status == STATUS_INDEXED;
    changes->added += is_document && !was_document;
    changes->changed += is_document && was_document;
    changes->removed += !is_document && was_document;
    changes->binary += is_new && item->status == STATUS_BINARY;
    changes->invalid += is_new && item->status == STATUS_INVALID;
    if (previous->exists)
        revision_delete(task, update->revision, previous->address, previous->totals);
}

static void record_job(Task *task, void *context, const Job *job) {
    Update *update = context;
    for (size_t i = 0; i < job->items.count; i++)
        record(task, update, &job->items.items[i]);
}

static bool consider(Task *task, void *context, const Entry *entry, FileLane *indexed) {
    Run *run = context;
    Previous previous = {0};
    if (indexed) {
        uint64_t stamp = document_stamp(task, &indexed->reader, indexed->address.document);
        bool may_be_kept = !run->update->reindexes_all;
        if (may_be_kept && entry && entry->stamp > STAMP_UNSETTLED && entry->stamp == stamp) {
            progress_read(run->update->progress, (Amount){1, entry->size});
            return true;
        }
        Document document = file_lane_read(task, indexed);
        previous = (Previous){.exists = true,
                              .may_be_kept = may_be_kept,
                              .address = indexed->address,
                              .hash = document.hash,
                              .stamp = stamp,
                              .totals = document_totals(&document)};
    }
    if (entry)
        return crew_add(task, run->crew, entry, previous);
    record(task, run->update, &(JobItem){.previous = previous, .outcome = OUTCOME_GONE});
    return true;
}

bool update_run(Task *task, Update *update, const StringList *keys) {
    FileScan files;
    file_scan_open(task, &files, update->base->members.items, update->base->members.count);
    CrewOutput output = {revision_sink(update->revision), record_job, update, update->progress};
    Run run = {update, crew_open(task, update->rules, update->source, output)};
    if (run.crew) {
        Task listing = {.poll = task->poll, .poll_context = task->poll_context};
        if (keys)
            visit_keys(task, &listing, update->source, &files, keys, consider, &run);
        else
            visit_all(task, &listing, update->source, &files, consider, &run);
        // After an I/O error or an interrupt SQLite may have rolled back: write nothing more.
        if (listing.code != SQLITE_ERROR && listing.code != SQLITE_TOOBIG)
            task_adopt(task, &listing);
        crew_close(task, run.crew, &listing);
    }
    file_scan_close(&files);
    return task_ok(task) && revision_settle(task, update->revision);
}

typedef struct {
    bool compares_content;
    StringList *keys;
    Loader loader;
} Comparison;

static bool compare(Task *task, void *context, const Entry *entry, FileLane *indexed) {
    Comparison *comparison = context;
    if (entry && indexed) {
        Document document = file_lane_read(task, indexed);
        Content content;
        if (comparison->compares_content
                ? loader_fetch(task, &comparison->loader, entry, &content) &&
                      document.hash == content.hash
                : document.rows == entry->rows)
            return true;
    }
    return string_list_add(task, comparison->keys, entry ? entry->key : indexed->key);
}

bool find_differences(Task *task, const Snapshot *snapshot, Source *table, bool compares_content,
                      StringList *keys) {
    Comparison comparison = {compares_content, keys, {.source = table}};
    FileScan files;
    if (file_scan_open(task, &files, snapshot->members.items, snapshot->members.count))
        visit_all(task, task, table, &files, compare, &comparison);
    loader_release(&comparison.loader);
    file_scan_close(&files);
    return task_ok(task);
}
