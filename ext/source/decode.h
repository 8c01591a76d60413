// Makes a document's bytes UTF-8, and applies the option `invalid` to those that will not decode.
#pragma once

#include "source/source.h"

// Holds a document that had to be converted.
typedef struct {
    Buffer text;
    ARRAY(Value) values;
} Decoded;

// Changes `content` to its text, which may lie in `decoded`, or finds it invalid. The source and
// the key name the document in messages.
bool decode_content(Task *task, const Source *source, const TextRules *rules, Bytes key,
                    Decoded *decoded, Content *content);
