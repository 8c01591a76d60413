// Text in, batches of finished words out. An analyzer serves one thread.
#pragma once

#include "text/rules.h"
#include "text/tokens.h"

typedef struct Analyzer Analyzer;

// The rules must outlive the analyzer. NULL on failure.
Analyzer *analyzer_open(Task *task, const WordRules *rules);
void analyzer_close(Analyzer *analyzer);

// The text is UTF-8 of at most MAX_DOCUMENT_BYTES. The sink must not use this analyzer.
bool analyzer_run(Task *task, Analyzer *analyzer, Bytes text, TextPurpose purpose, TokenSink sink);

// Whether a stop word begins so, once it is folded as the words of a query are.
bool analyzer_starts_stop_word(Task *task, Analyzer *analyzer, Bytes written);

// Identifies the Unicode tables and stemmers in this build: other ones may make other words.
uint64_t analyzer_version(const WordRules *rules);
