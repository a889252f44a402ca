/* Defined terms, and typed references to clauses. */
#pragma once

#include "docx/document.h"
#include "format/check.h"

/* `place_of` says where a node is, for a finding. */
int check_contract(Check *check, Document *document, const char *(*place_of)(void *, const XmlNode *), void *payload);
