// Reads `name=value`, as the options of an index and the settings of a search are both written.
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *name;
    const char *fallback; // the default, if it is a constant
    const char *choices;  // "a, b, c", or NULL if the value is not a keyword
    unsigned needs;       // for an option: OPTION_DIR, OPTION_SOURCE, or OPTION_COUNT for neither
    bool is_mark;         // its value may well be a square bracket, which then is no quote
} NameInfo;

typedef struct {
    const char *noun; // "option"
    const NameInfo *names;
    size_t count;
} KnownNames;

// The number of the name that is assigned to; `known->count` if there is none.
size_t assignment_name(const KnownNames *known, const char *assignment);

// Puts the value, to be freed, in `given` at the name's number. A keyword is made lower case.
bool assignment_read(Task *task, const KnownNames *known, const char *assignment, char **given);

// Counts from 0; -1 if the keyword is not among the choices.
int choice_number(const char *keyword, const char *choices);

// Up to the first space.
void lower_first_word(char *text);
