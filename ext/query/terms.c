#include "query/terms.h"

#include "text/characters.h"
#include "text/utf8.h"

static TokenRole role_of(const TokenBatch *batch, size_t token) {
    if (batch_is_punctuation(batch, token))
        return ROLE_PUNCTUATION;
    if (batch->words.size[token] == 0)
        return ROLE_STOP_WORD;
    return batch->may_be_stop_word[token] ? ROLE_BARE_STOP_WORD : ROLE_WORD;
}

static bool take_words(Task *task, void *context, const TokenBatch *batch) {
    TermMaker *maker = context;
    for (size_t token = 0; token < batch->count; token++) {
        string_list_add(task, &maker->words, batch_word(batch, &batch->words, token));
        string_list_add(task, &maker->forms, batch_word(batch, batch->forms, token));
        string_list_add(task, &maker->aliases, batch_word(batch, &batch->aliases, token));
        ARRAY_PUSH(task, &maker->roles, role_of(batch, token));
    }
    return task_ok(task);
}

static bool ends_in_hangul(Bytes word) {
    size_t last = utf8_cut(word, word.size - 1);
    return character_class(utf8_next(word, &last)) == CHARACTER_HANGUL;
}

// Adds the occurrences that have `stem`, without those indexed under `other`, which the atom also
// gets: see text/aliases.h.
static void add_stem(Task *task, TermMaker *maker, Bytes stem, Bytes other) {
    Atoms *atoms = &maker->query->atoms;
    Buffer *alias = &maker->alias;
    atom_add_part(task, atoms, PART_WORD, stem, 1);
    alias->size = 0;
    if (other.size > 0 && alias_append(task, alias, (Stems){stem, other}))
        atom_add_part(task, atoms, PART_WORD, buffer_bytes(alias), 0);
    alias->size = 0;
    if (alias_append(task, alias, (Stems){.plain = stem}))
        atom_add_part(task, atoms, PART_PREFIX, buffer_bytes(alias), 1);
}

static void add_word(Task *task, TermMaker *maker, Bytes word, Bytes alias) {
    if (!maker->rules->has_plain_stems) {
        atom_add_part(task, &maker->query->atoms, PART_WORD, word, 1);
        return;
    }
    Bytes plain_stem = alias_plain_stem(alias, word);
    add_stem(task, maker, word, plain_stem);
    if (plain_stem.size > 0)
        add_stem(task, maker, plain_stem, word);
}

static bool has_star(const Lexeme *lexeme, size_t index) {
    return lexeme->is_prefix && index + 1 == lexeme->word_count;
}

static TokenRole role_at(const TermMaker *maker, const Lexeme *lexeme, size_t index) {
    return has_star(lexeme, index) ? ROLE_WORD : maker->roles.items[lexeme->first_word + index];
}

static uint32_t make_atom(Task *task, TermMaker *maker, const Lexeme *lexeme, size_t index) {
    Atoms *atoms = &maker->query->atoms;
    size_t token = lexeme->first_word + index;
    Bytes form = string_at(&maker->forms, token), alias = string_at(&maker->aliases, token);
    if (role_at(maker, lexeme, index) == ROLE_PUNCTUATION)
        atom_add_part(task, atoms, PART_WORD, alias, 1);
    else if (has_star(lexeme, index) ||
             (maker->rules->hangul_is_prefix && !lexeme->is_quoted && ends_in_hangul(form)))
        atom_add_part(task, atoms, PART_PREFIX, form, 1);
    else
        add_word(task, maker, string_at(&maker->words, token), alias);
    return atom_finish(task, atoms);
}

// Finds the first and last of the lexeme's tokens that have this role, if any has.
static bool find_role(const TermMaker *maker, const Lexeme *lexeme, TokenRole role, uint32_t *first,
                      uint32_t *last) {
    bool is_found = false;
    for (uint32_t index = 0; index < lexeme->word_count; index++) {
        if (role_at(maker, lexeme, index) != role)
            continue;
        *first = is_found ? *first : index;
        *last = index;
        is_found = true;
    }
    return is_found;
}

// A term runs from its first word to its last. Bare stop words serve only if it has no other words.
static Term add_slots(Task *task, TermMaker *maker, const Lexeme *lexeme, uint32_t column) {
    Query *query = maker->query;
    Term term = {.first_slot = (uint32_t)query->slots.count, .column = column};
    uint32_t first = 0, last = 0;
    term.may_be_stop_words = !find_role(maker, lexeme, ROLE_WORD, &first, &last);
    TokenRole wanted = term.may_be_stop_words ? ROLE_BARE_STOP_WORD : ROLE_WORD;
    if (term.may_be_stop_words && !find_role(maker, lexeme, wanted, &first, &last))
        return term;
    term.span = last - first + 1;
    for (uint32_t index = first; index <= last && task_ok(task); index++) {
        TokenRole role = role_at(maker, lexeme, index);
        if (role != wanted && role != ROLE_PUNCTUATION)
            continue;
        Slot slot = {make_atom(task, maker, lexeme, index), index - first, 0};
        term.slot_count += ARRAY_PUSH(task, &query->slots, slot);
    }
    return term;
}

// Sets each slot's `repeat` in linear time, by the Z algorithm. Slots `from` to `end` are known to
// repeat the term's first slots, so the answers for those are a head start for these.
static void find_repeats(Slot *slots, uint32_t count) {
    for (uint32_t at = 1, from = 0, end = 0; at < count; at++) {
        uint32_t repeat = at < end ? MIN(slots[at - from].repeat, end - at) : 0;
        while (at + repeat < count && slots[at + repeat].atom == slots[repeat].atom &&
               slots[at + repeat].from_start - slots[at].from_start == slots[repeat].from_start)
            repeat++;
        slots[at].repeat = repeat;
        if (at + repeat > end) {
            from = at;
            end = at + repeat;
        }
    }
}

bool term_split(Task *task, TermMaker *maker, Lexeme *lexeme) {
    lexeme->first_word = (uint32_t)string_count(&maker->words);
    analyzer_run(task, maker->rules->analyzer, lexeme->text,
                 lexeme->is_prefix ? TEXT_OF_PREFIX_QUERY : TEXT_OF_QUERY,
                 (TokenSink){take_words, maker});
    lexeme->word_count =
        task_ok(task) ? (uint32_t)string_count(&maker->words) - lexeme->first_word : 0;
    return lexeme->word_count > 0;
}

uint32_t term_make(Task *task, TermMaker *maker, const Lexeme *lexeme, uint32_t column) {
    Query *query = maker->query;
    Term term = add_slots(task, maker, lexeme, column);
    if (term.slot_count == 0 || !task_ok(task))
        return NOT_IN_SET;
    find_repeats(&query->slots.items[term.first_slot], term.slot_count);
    if (term.slot_count > 1)
        query->needs_positions = "a phrase";
    else if (column != ANY_COLUMN)
        query->needs_positions = "a column filter";

    // An equal term, with the same slots and column, is reused.
    buffer_set(task, &maker->signature,
               (Bytes){(const uint8_t *)&query->slots.items[term.first_slot],
                       term.slot_count * sizeof(Slot)});
    buffer_append_u64(task, &maker->signature, column);
    buffer_append_byte(task, &maker->signature, term.may_be_stop_words);
    uint32_t number = string_set_add(task, &maker->known, buffer_bytes(&maker->signature));
    if (number == query->terms.count)
        ARRAY_PUSH(task, &query->terms, term);
    else
        query->slots.count = term.first_slot;
    return task_ok(task) ? number : NOT_IN_SET;
}

void term_maker_free(TermMaker *maker) {
    string_set_free(&maker->known);
    string_list_free(&maker->words);
    string_list_free(&maker->forms);
    string_list_free(&maker->aliases);
    ARRAY_FREE(&maker->roles);
    buffer_free(&maker->alias);
    buffer_free(&maker->signature);
}
