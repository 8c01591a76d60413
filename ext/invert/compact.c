#include "invert/compact.h"

#include "base/bitpack.h"
#include "invert/merge.h"

// Segments fall into tiers by size, each four times the last. A tier is merged when a newcomer
// brings it to a certain count, so a document is rewritten once for each tier that it rises.
#ifndef INVINDEX_TINY_BLOCKS
enum { LOWEST_TIER_BYTES = 4 << 10, LARGE_SEGMENT_BYTES = 16 << 20 };
enum { TIER_LIMIT = 4, BUILD_TIER_LIMIT = 16, LARGE_BUILD_TIER_LIMIT = 128 };
#else
enum { LOWEST_TIER_BYTES = 64, LARGE_SEGMENT_BYTES = 16 << 20 };
enum { TIER_LIMIT = 4, BUILD_TIER_LIMIT = 8, LARGE_BUILD_TIER_LIMIT = 8 };
#endif

enum { MOST_MERGED_AT_ONCE = 256 };

typedef ARRAY(size_t) Choice; // indexes of members, ascending

static unsigned tier_of(const Member *member) {
    return (bit_width((uint32_t)(member_live_bytes(member) / (double)LOWEST_TIER_BYTES)) + 1) / 2;
}

static bool is_eligible(const Revision *revision, const Member *member) {
    return member->segment->store == revision->store;
}

// Chooses the eligible members in the tier of `peer`, or all of them.
static void choose_peers(Task *task, const Revision *revision, const Member *peer, Choice *choice) {
    choice->count = 0;
    for (size_t i = 0; i < revision->next->members.count; i++) {
        const Member *member = &revision->next->members.items[i];
        if (is_eligible(revision, member) && (!peer || tier_of(member) == tier_of(peer)) &&
            choice->count < MOST_MERGED_AT_ONCE)
            ARRAY_PUSH(task, choice, i);
    }
}

// Whether the segments take half as much again as one would, judging by the largest. Small
// segments repeat each other's dictionaries.
static bool is_bloated(const Revision *revision) {
    double bytes = 0, live_weight = 0;
    const Segment *largest = NULL;
    for (size_t i = 0; i < revision->next->members.count; i++) {
        const Member *member = &revision->next->members.items[i];
        if (!is_eligible(revision, member))
            continue;
        bytes += (double)segment_bytes(member->segment);
        live_weight += (double)member->live.weight;
        if (!largest || member->segment->summary.totals.weight > largest->summary.totals.weight)
            largest = member->segment;
    }
    return largest && bytes * (double)largest->summary.totals.weight >
                          1.5 * live_weight * (double)segment_bytes(largest);
}

static size_t tier_limit(const Member *member, Compaction how) {
    if (how == COMPACT_AFTER_CHANGES)
        return TIER_LIMIT;
    return member_live_bytes(member) < (double)LARGE_SEGMENT_BYTES ? BUILD_TIER_LIMIT
                                                                   : LARGE_BUILD_TIER_LIMIT;
}

static bool choose(Task *task, const Revision *revision, Compaction how, Choice *choice) {
    const Member *members = revision->next->members.items;
    for (size_t i = 0; how != COMPACT_FULLY && i < revision->next->members.count; i++) {
        if (!is_eligible(revision, &members[i]))
            continue;
        if (members[i].is_new) {
            choose_peers(task, revision, &members[i], choice);
            if (choice->count >= tier_limit(&members[i], how))
                return true;
        }
        choice->count = 0;
        if (members[i].deleted && member_live_share(&members[i]) < 0.75)
            return ARRAY_PUSH(task, choice, i);
    }
    choose_peers(task, revision, NULL, choice);
    if (how == COMPACT_FULLY)
        return choice->count > 1 || (choice->count == 1 && members[choice->items[0]].deleted);
    bool has_news = false;
    for (size_t i = 0; i < choice->count; i++)
        has_news |= members[choice->items[i]].is_new;
    return how == COMPACT_AFTER_CHANGES && has_news && choice->count > 1 && is_bloated(revision);
}

static void merge_chosen(Task *task, Revision *revision, const Choice *choice, Progress *progress) {
    // The list of members moves when the merged segment joins it.
    Member *inputs = allocate(task, choice->count, sizeof *inputs);
    for (size_t i = 0; inputs && i < choice->count; i++)
        inputs[i] = revision->next->members.items[choice->items[i]];
    if (inputs && segments_merge(task, inputs, choice->count, revision_sink(revision), progress)) {
        for (size_t i = choice->count; i-- > 0;)
            revision_drop_member(revision, choice->items[i]);
        if (revision->store)
            revision_sweep(task, revision);
    }
    free(inputs);
}

bool compact(Task *task, Revision *revision, Compaction how, Progress *progress) {
    Choice choice = {0};
    while (task_ok(task) && choose(task, revision, how, &choice))
        merge_chosen(task, revision, &choice, progress);
    ARRAY_FREE(&choice);
    return task_ok(task);
}
