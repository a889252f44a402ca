/* What quire keeps in the extension lists of DrawingML, which Office passes on without reading. */
#pragma once

#include "opc/xml.h"

enum { EXTENSION_VERSION = 1 };

/* The element of a name, such as "q:role", in an extLst; NULL if there is none. */
XmlNode *extension_find(const XmlNode *list, const char *name);
/* The same, made with its `version` if it is absent. `entry` is the name of the list's children. */
XmlNode *extension_ensure(Context *ctx, XmlNode *list, const char *entry, const char *name);
/* Removes it, and its entry and list if they hold nothing else. */
void extension_remove(XmlNode *element);
