/* Rules and settings, which have no text of their own, as items of a diff. */
#pragma once

#include "review/items.h"

/* Gives what stands for a formula, or for the ranges of an attribute, in the description. */
typedef const char *(*Respell)(const void *payload, const char *formula);

typedef struct Settings {
    Context *ctx;
    Items *out;
    Respell respell; /* May be NULL. */
    const void *payload;
} Settings;

/* Describes an element by its attributes and children, less what only states a default or differs with each save. With
 * `attributes`, only by those. */
void setting_describe(Buffer *out, const Settings *settings, const XmlNode *node, const char *attributes);
/* Adds that as an item, unless it says nothing. Items of one `noun` are held against each other. */
int setting_add(const Settings *settings, const char *noun, const char *place, const XmlNode *node,
                const char *attributes);
int setting_add_text(const Settings *settings, const char *noun, const char *place, const char *text);
/* The custom properties. */
int settings_add_properties(const Settings *settings, Package *package);
/* Reports them with the kind "setting". */
int settings_diff(Diff *diff, const Items *before, const Items *after);
