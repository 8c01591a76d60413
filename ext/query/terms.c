#include "query/terms.h"

#include "text/characters.h"
#include "text/utf8.h"

static bool take_words(Task *task, void *context, const TokenBatch *batch) {
    TermMaker *maker = context;
    for (size_t token = 0; token < batch->count; token++) {
        string_list_add(task, &maker->words, batch_word(batch, &batch->words, token));
        string_list_add(task, &maker->forms, batch_word(batch, batch->forms, token));
    }
    return task_ok(task);
}

static bool ends_in_hangul(Bytes word) {
    size_t last = utf8_cut(word, word.size - 1);
    return character_class(utf8_next(word, &last)) == CHARACTER_HANGUL;
}

// The atom for the word at `index`, or NOT_IN_SET for a stop word.
static uint32_t make_atom(Task *task, TermMaker *maker, const Lexeme *lexeme, size_t index) {
    Bytes word = string_at(&maker->words, lexeme->first_word + index);
    Bytes form = string_at(&maker->forms, lexeme->first_word + index);
    bool has_star = lexeme->is_prefix && index + 1 == lexeme->word_count;
    if (word.size == 0 && !has_star)
        return NOT_IN_SET;
    bool is_prefix =
        has_star || (maker->rules->hangul_is_prefix && !lexeme->is_quoted && ends_in_hangul(form));
    Atoms *atoms = &maker->query->atoms;
    if (is_prefix)
        atom_add_part(task, atoms, PART_PREFIX, form, 1);
    else
        atom_add_part(task, atoms, PART_WORD, word, 1);
    return atom_finish(task, atoms);
}

static Term add_slots(Task *task, TermMaker *maker, const Lexeme *lexeme, uint32_t column) {
    Query *query = maker->query;
    Term term = {.first_slot = (uint32_t)query->slots.count, .column = column};
    for (uint32_t index = 0, first = 0; index < lexeme->word_count && task_ok(task); index++) {
        uint32_t atom = make_atom(task, maker, lexeme, index);
        if (atom == NOT_IN_SET)
            continue;
        first = term.slot_count++ == 0 ? index : first;
        term.span = index - first + 1;
        ARRAY_PUSH(task, &query->slots, (Slot){atom, index - first, 0});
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
    lexeme->word_count = (uint32_t)string_count(&maker->words) - lexeme->first_word;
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
    buffer_free(&maker->signature);
}
