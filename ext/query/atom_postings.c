#include "query/atom_postings.h"

#include "base/sort.h"

// For loops over words. Chunks that are in memory already are read without a poll.
static bool tick_word(Task *task, size_t turn, const WordEntry *entry) {
    return entry->total > 4096 ? task_poll(task) : task_tick(task, turn);
}

static bool reserve_scratch(Task *task, SnapshotAtoms *atoms, const Segment *segment) {
    size_t documents = segment->summary.documents;
    if (atoms->by_document.count >= documents)
        return true;
    ARRAY_FREE(&atoms->by_document);
    ARRAY_FREE(&atoms->touched);
    atoms->by_document.items = allocate(task, documents, sizeof(uint32_t));
    atoms->touched.items = allocate(task, documents / 64 + 1, sizeof(uint64_t));
    atoms->by_document.count = task_ok(task) ? documents : 0;
    return task_ok(task);
}

static void add_up(Task *task, SnapshotAtoms *atoms, PostingsCursor *postings,
                   const WordEntry *entry) {
    postings_start(postings, entry);
    for (uint32_t document = postings_seek(task, postings, 0); document != NO_MORE_DOCUMENTS;
         document = postings_next(task, postings)) {
        atoms->by_document.items[document] += postings_tf(postings);
        atoms->touched.items[document / 64] |= UINT64_C(1) << document % 64;
    }
}

static void list_sums(Task *task, SnapshotAtoms *atoms, size_t documents, AtomPostings *found) {
    for (uint32_t group = 0; group <= documents / 64; group++) {
        for (uint64_t *bits = &atoms->touched.items[group]; *bits; *bits &= *bits - 1) {
            uint32_t document = 64 * group + (uint32_t)__builtin_ctzll(*bits);
            ARRAY_PUSH(task, &found->documents, document);
            ARRAY_PUSH(task, &found->tfs, atoms->by_document.items[document]);
            atoms->by_document.items[document] = 0;
        }
    }
}

static void find_prefix(Task *task, SnapshotAtoms *atoms, WordLane *lane, Bytes prefix,
                        AtomPostings *found) {
    DictionaryCursor *dictionary = &lane->dictionary;
    const Segment *segment = dictionary->stream.segment;
    for (bool more = dictionary_seek(task, dictionary, prefix);
         more && bytes_start_with(dictionary_word(dictionary), prefix) &&
         tick_word(task, found->word_count, &dictionary->entry);
         more = dictionary_next(task, dictionary)) {
        if (++found->word_count == 1) {
            found->first_word = dictionary->ordinal;
            found->entry = dictionary->entry;
            continue;
        }
        if (found->word_count == 2) {
            if (!reserve_scratch(task, atoms, segment))
                return;
            add_up(task, atoms, &lane->postings, &found->entry);
        }
        add_up(task, atoms, &lane->postings, &dictionary->entry);
    }
    if (found->word_count > 1)
        list_sums(task, atoms, segment->summary.documents, found);
}

static void find_atom(Task *task, SnapshotAtoms *atoms, WordLane *lane, uint32_t atom,
                      Bytes spelling) {
    AtomPostings *found = &atoms->postings[lane->member * atoms->atom_count + atom];
    if (atom_is_prefix(atom)) {
        find_prefix(task, atoms, lane, spelling, found);
    } else if (dictionary_find(task, &lane->dictionary, spelling)) {
        found->word_count = 1;
        found->entry = lane->dictionary.entry;
    }
    atoms->df[atom] += found->word_count == 1
                           ? postings_count_live(task, &lane->postings, &found->entry).df
                           : found->documents.count;
}

bool snapshot_atoms_open(Task *task, SnapshotAtoms *atoms, const Query *query,
                         const Snapshot *snapshot) {
    size_t count = query_atom_count(query), members = snapshot->members.count;
    *atoms = (SnapshotAtoms){.atom_count = count,
                             .postings = allocate(task, members * count, sizeof *atoms->postings),
                             .df = allocate(task, count, sizeof *atoms->df)};
    word_scan_open(task, &atoms->scan, snapshot->members.items, members);
    for (size_t member = 0; member < members; member++) {
        for (uint32_t atom = 0; atom < count && (atom % 8 < 7 ? task_ok(task) : task_poll(task));
             atom++) {
            const StringSet *set = atom_is_prefix(atom) ? &query->prefixes : &query->words;
            if (atom / 2 < string_count(&set->strings))
                find_atom(task, atoms, &atoms->scan.lanes[member], atom,
                          string_at(&set->strings, atom / 2));
        }
    }
    return task_ok(task);
}

void snapshot_atoms_forget_positions(SnapshotAtoms *atoms, uint32_t member) {
    for (size_t atom = 0; atom < atoms->atom_count; atom++) {
        AtomPostings *postings = &atoms->postings[member * atoms->atom_count + atom];
        free(postings->positions);
        free(postings->position_ends);
        postings->positions = NULL;
        postings->position_ends = NULL;
        if (postings->word_count == 1)
            ARRAY_FREE(&postings->current);
    }
}

void snapshot_atoms_close(SnapshotAtoms *atoms) {
    for (size_t i = 0; i < atoms->scan.lane_count * atoms->atom_count; i++) {
        ARRAY_FREE(&atoms->postings[i].documents);
        ARRAY_FREE(&atoms->postings[i].tfs);
    }
    word_scan_close(&atoms->scan);
    free(atoms->postings);
    free(atoms->df);
    ARRAY_FREE(&atoms->by_document);
    ARRAY_FREE(&atoms->touched);
    *atoms = (SnapshotAtoms){0};
}

void atom_cursor_open(AtomCursor *cursor, SnapshotAtoms *atoms, uint32_t member, uint32_t atom) {
    cursor->atoms = atoms;
    cursor->member = member;
    cursor->source = &atoms->postings[member * atoms->atom_count + atom];
    cursor->at = 0;
    cursor->source->current_document = NO_MORE_DOCUMENTS;
    postings_open(&cursor->word, atoms->scan.lanes[member].postings.member);
    postings_start(&cursor->word, &cursor->source->entry);
}

void atom_cursor_close(AtomCursor *cursor) {
    postings_close(&cursor->word);
}

BlockBound atom_bound(Task *task, AtomCursor *cursor, uint32_t target) {
    if (atom_is_one_word(cursor))
        return postings_bound(task, &cursor->word, target);
    return (BlockBound){NO_MORE_DOCUMENTS - 1, atom_size(cursor) > 0 ? INT32_MAX : 0, 0};
}

// `position_ends` holds where each document's next position goes.
static void scatter_positions(Task *task, const SnapshotAtoms *atoms, WordLane *lane,
                              AtomPostings *prefix, size_t total) {
    PostingsCursor *postings = &lane->postings;
    Numbers positions = {0};
    for (uint32_t i = 0; i < prefix->word_count &&
                         dictionary_seek_ordinal(task, &lane->dictionary, prefix->first_word + i) &&
                         tick_word(task, i, &lane->dictionary.entry);
         i++) {
        postings_start(postings, &lane->dictionary.entry);
        for (uint32_t document = postings_seek(task, postings, 0);
             document != NO_MORE_DOCUMENTS && postings_positions(task, postings, &positions);
             document = postings_next(task, postings)) {
            size_t *end = &prefix->position_ends[atoms->by_document.items[document]];
            if (positions.count > total - *end) {
                task_corrupt(task, "a word's count");
                break;
            }
            memcpy(prefix->positions + *end, positions.items, positions.count * sizeof(uint32_t));
            *end += positions.count;
        }
    }
    ARRAY_FREE(&positions);
}

static bool gather_positions(Task *task, const AtomCursor *cursor) {
    SnapshotAtoms *atoms = cursor->atoms;
    AtomPostings *prefix = cursor->source;
    WordLane *lane = &atoms->scan.lanes[cursor->member];
    const Numbers *documents = &prefix->documents;
    size_t total = 0;
    prefix->position_ends = allocate(task, documents->count, sizeof *prefix->position_ends);
    for (size_t i = 0; prefix->position_ends && i < documents->count; i++) {
        prefix->position_ends[i] = total;
        total += prefix->tfs.items[i];
    }
    if (total > stream_size(&lane->postings.positions))
        return task_corrupt(task, "a word's count");
    prefix->positions = allocate(task, total, sizeof *prefix->positions);
    if (!prefix->positions)
        return false;
    for (uint32_t i = 0; i < documents->count; i++)
        atoms->by_document.items[documents->items[i]] = i;
    scatter_positions(task, atoms, lane, prefix, total);
    for (size_t i = 0; i < documents->count; i++)
        atoms->by_document.items[documents->items[i]] = 0;
    return task_ok(task);
}

const Numbers *atom_positions(Task *task, AtomCursor *cursor) {
    AtomPostings *source = cursor->source;
    uint32_t document =
        atom_is_one_word(cursor) ? cursor->word.document : source->documents.items[cursor->at];
    if (source->current_document == document)
        return &source->current;
    source->current_document = document;
    source->current.count = 0;
    if (atom_is_one_word(cursor)) {
        postings_positions(task, &cursor->word, &source->current);
    } else if (task_ok(task) && (source->positions || gather_positions(task, cursor))) {
        size_t tf = atom_tf(cursor);
        source->current =
            (Numbers){source->positions + source->position_ends[cursor->at] - tf, tf, 0};
        numbers_sort_long(task, source->current.items, tf);
    }
    return &source->current;
}
