// Fetches a directory's entry: opens the file, unpacks it if its name says so, and reads it whole.
#pragma once

#include "source/file.h"
#include "source/source.h"

// As Source's `fetch`.
bool file_fetch(Task *task, Root root, const TextRules *rules, const Entry *entry, Intake *intake,
                Content *content);
