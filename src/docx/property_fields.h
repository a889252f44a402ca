/* Fields that show one of the document's properties: TITLE, SUBJECT, AUTHOR, KEYWORDS, COMMENTS and DOCPROPERTY. */
#pragma once

#include "docx/fields.h"

/* The element that holds the property. NULL for any other field, and if the package lacks it. */
int field_property(const XmlNode **out, Package *package, const Field *field);
/* What the field should show. NULL also where Word would format it: a date, a number, or a change of case. */
int field_property_text(const char **out, Package *package, const Field *field);
