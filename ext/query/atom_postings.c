#include "query/atom_postings.h"

#include "base/sort.h"

// Polls in a loop over words. Reading cached postings never polls, so a common word gets a poll of
// its own.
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

// Adds a word's counts to the sums in `by_document`.
static void add_up(Task *task, SnapshotAtoms *atoms, PostingsCursor *postings,
                   const WordEntry *entry) {
    postings_start(postings, entry);
    for (uint32_t document = postings_seek(task, postings, 0); document != NO_MORE_DOCUMENTS;
         document = postings_next(task, postings)) {
        atoms->by_document.items[document] += postings_tf(postings);
        atoms->touched.items[document / 64] |= UINT64_C(1) << document % 64;
    }
}

// Moves the sums to the atom's lists, and leaves the scratch all zero.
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

static void list_word(Task *task, AtomPostings *found, uint32_t ordinal) {
    WordRun *last = found->words.count ? &found->words.items[found->words.count - 1] : NULL;
    if (last && last->end == ordinal)
        last->end++;
    else
        ARRAY_PUSH(task, &found->words, (WordRun){ordinal, ordinal + 1});
}

// Adds the word that the lane's dictionary is on. The first word's postings are left unread until
// a second turns up, since a lone word is searched where it lies.
static void add_word(Task *task, SnapshotAtoms *atoms, WordLane *lane, AtomPostings *found) {
    const DictionaryCursor *dictionary = &lane->dictionary;
    list_word(task, found, dictionary->ordinal);
    if (++found->word_count == 1) {
        found->entry = dictionary->entry;
        return;
    }
    if (found->word_count == 2) {
        if (!reserve_scratch(task, atoms, dictionary->stream.segment))
            return;
        add_up(task, atoms, &lane->postings, &found->entry);
    }
    add_up(task, atoms, &lane->postings, &dictionary->entry);
}

// Adds the words that are in the atom by this part, so a word that two parts cover is added once.
static void walk_part(Task *task, SnapshotAtoms *atoms, WordLane *lane, Atom atom,
                      const AtomPart *part, AtomPostings *found) {
    DictionaryCursor *dictionary = &lane->dictionary;
    for (bool more = dictionary_seek(task, dictionary, part_spelling(atoms->wanted, part));
         more && task_ok(task); more = part->kind != PART_WORD &&
                                       tick_word(task, dictionary->ordinal, &dictionary->entry) &&
                                       dictionary_next(task, dictionary)) {
        Bytes word = dictionary_word(dictionary);
        if (atom_part_for(atoms->wanted, atom, word) == part)
            add_word(task, atoms, lane, found);
        else if (!part_covers(atoms->wanted, part, word))
            break;
    }
}

static void find_atom(Task *task, SnapshotAtoms *atoms, WordLane *lane, uint32_t number) {
    AtomPostings *found = &atoms->postings[lane->member * atoms->atom_count + number];
    Atom atom = atom_at(atoms->wanted, number);
    for (size_t i = 0; i < atom.part_count; i++)
        walk_part(task, atoms, lane, atom, &atom.parts[i], found);
    if (found->word_count > 1 && task_ok(task))
        list_sums(task, atoms, lane->dictionary.stream.segment->summary.documents, found);
    atoms->df[number] += found->word_count == 1
                             ? postings_count_live(task, &lane->postings, &found->entry).df
                             : found->documents.count;
}

bool snapshot_atoms_open(Task *task, SnapshotAtoms *atoms, const Query *query,
                         const Snapshot *snapshot) {
    size_t count = atom_count(&query->atoms), members = snapshot->members.count;
    *atoms = (SnapshotAtoms){.wanted = &query->atoms,
                             .atom_count = count,
                             .postings = allocate(task, members * count, sizeof *atoms->postings),
                             .df = allocate(task, count, sizeof *atoms->df)};
    word_scan_open(task, &atoms->scan, snapshot->members.items, members);
    for (size_t member = 0; member < members; member++) {
        for (uint32_t atom = 0; atom < count && (atom % 8 < 7 ? task_ok(task) : task_poll(task));
             atom++) {
            find_atom(task, atoms, &atoms->scan.lanes[member], atom);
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
    for (uint32_t member = 0; member < atoms->scan.lane_count; member++)
        snapshot_atoms_forget_positions(atoms, member);
    for (size_t i = 0; i < atoms->scan.lane_count * atoms->atom_count; i++) {
        ARRAY_FREE(&atoms->postings[i].words);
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

// Copies the positions of the word that the lane's dictionary is on to their documents' shares of
// `gathered->positions`. Meanwhile `position_ends` holds where each document's next position goes,
// and `by_document` each document's index in `gathered->documents`.
static void scatter_word(Task *task, const SnapshotAtoms *atoms, WordLane *lane,
                         AtomPostings *gathered, size_t total, Numbers *scratch) {
    PostingsCursor *postings = &lane->postings;
    postings_start(postings, &lane->dictionary.entry);
    for (uint32_t document = postings_seek(task, postings, 0);
         document != NO_MORE_DOCUMENTS && postings_positions(task, postings, scratch);
         document = postings_next(task, postings)) {
        size_t *end = &gathered->position_ends[atoms->by_document.items[document]];
        if (scratch->count > total - *end) {
            task_corrupt(task, "a word's count");
            break;
        }
        memcpy(gathered->positions + *end, scratch->items, scratch->count * sizeof(uint32_t));
        *end += scratch->count;
    }
}

static void scatter_positions(Task *task, const SnapshotAtoms *atoms, WordLane *lane,
                              AtomPostings *gathered, size_t total) {
    Numbers scratch = {0};
    for (size_t i = 0; i < gathered->words.count; i++) {
        WordRun run = gathered->words.items[i];
        for (uint32_t ordinal = run.first;
             ordinal < run.end && dictionary_seek_ordinal(task, &lane->dictionary, ordinal) &&
             tick_word(task, ordinal, &lane->dictionary.entry);
             ordinal++)
            scatter_word(task, atoms, lane, gathered, total, &scratch);
    }
    ARRAY_FREE(&scratch);
}

// Reads the positions of an atom of several words, in all its documents at once.
static bool gather_positions(Task *task, const AtomCursor *cursor) {
    SnapshotAtoms *atoms = cursor->atoms;
    AtomPostings *gathered = cursor->source;
    WordLane *lane = &atoms->scan.lanes[cursor->member];
    const Numbers *documents = &gathered->documents;
    size_t total = 0;
    gathered->position_ends = allocate(task, documents->count, sizeof *gathered->position_ends);
    for (size_t i = 0; gathered->position_ends && i < documents->count; i++) {
        gathered->position_ends[i] = total;
        total += gathered->tfs.items[i];
    }
    if (total > stream_size(&lane->postings.positions))
        return task_corrupt(task, "a word's count");
    gathered->positions = allocate(task, total, sizeof *gathered->positions);
    if (!gathered->positions)
        return false;
    for (uint32_t i = 0; i < documents->count; i++)
        atoms->by_document.items[documents->items[i]] = i;
    scatter_positions(task, atoms, lane, gathered, total);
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
