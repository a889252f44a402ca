/* Document properties, which all three formats keep alike under docProps. */
#pragma once

#include "format/format.h"

/* The set_properties operation, ready for a format's table. */
int properties_set(Edit *edit, const Json *op, Json *change);
/* Sets one by its name in that operation, such as "title". "" removes it. */
int property_set(Package *package, const char *name, const char *value);
/* Those that have a value, under the same names; NULL if none has. */
int properties_describe(Json **out, Context *ctx, Package *package);

typedef enum PropertyPart { PROPERTIES_CORE, PROPERTIES_EXTENDED, PROPERTIES_CUSTOM } PropertyPart;

/* The root of one of the three parts; NULL if it is absent and not to be made. */
int properties_root(XmlNode **out, Package *package, PropertyPart which, bool make);
/* Older LibreOffice wrote a second part of core properties, which Office does not show. */
int properties_drop_twins(Package *package);
