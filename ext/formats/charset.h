// The encoding that markup declares, under iconv's name for what browsers mean by it.
#pragma once

#include "base/buffer.h"

// From the XML declaration.
void read_xml_charset(Task *task, Bytes document, Buffer *name);
// From the first <meta> that has one, or else from the XML declaration.
void read_html_charset(Task *task, Bytes document, Buffer *name);
