/* What a document takes from its theme. */
#pragma once

#include "docx/document.h"

/* Spells out each font and colour that `document` takes from its theme, where the theme of `other` has another. It then
 * looks the same under either theme. */
int document_pin_theme(Document *document, const Document *other);
