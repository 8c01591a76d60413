// HTML as a part of another document.
#pragma once

#include "formats/page.h"

// Adds XHTML to the page, without its title. Where it is not well-formed, it is read as HTML.
void add_chapter(Task *task, Page *page, Bytes document);
