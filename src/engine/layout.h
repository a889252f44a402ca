/* Where a document's text falls on its pages. */
#pragma once

#include "engine/engine.h"

/* The text of a document as LibreOffice lays it out, with its fields calculated and a form feed after each page. */
int engine_lay_out(const char **text, Context *ctx, const Sandbox *sandbox, Package *package);
