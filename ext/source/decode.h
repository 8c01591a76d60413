// Makes a document's bytes UTF-8, takes the text out of its format, and applies the option
// `invalid` to what will not decode or cannot be read.
#pragma once

#include "source/source.h"

// Holds a document that had to be converted.
typedef struct {
    Buffer text;
    ARRAY(Value) values;
    Buffer markup; // on its way to a format's reader
    // The encoding that a document declared last. Most of a folder's declare the same.
    Buffer charset;
    Encoding declared;
} Decoded;

// The document in hand, for messages and for the rules that go by its name.
typedef struct {
    const Source *source;
    const TextRules *rules;
    Bytes key;
    const SizeWatch *watch;
} Origin;

// Changes `content` to its text, which may lie in `decoded`, or finds it invalid.
bool decode_content(Task *task, Origin origin, Decoded *decoded, Content *content);
void decoded_free(Decoded *decoded);

// If the task has failed with task_unreadable, applies `invalid`. Returns whether that has cleared
// the failure, and so the document is to be left out.
bool excuse_unreadable(Task *task, Origin origin);
