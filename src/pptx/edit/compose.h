/* A slide in the making: what it is to hold, and where each thing goes. */
#pragma once

#include "pptx/edit/content.h"

typedef enum BlockKind { BLOCK_TEXT, BLOCK_CHART, BLOCK_TABLE, BLOCK_PICTURE, BLOCK_DIAGRAM } BlockKind;

/* One of the things that stand side by side below the title. */
typedef struct Block {
    BlockKind kind;
    const char *heading;
    Paragraphs paragraphs; /* Of text: those not yet shown. */
    const Json *spec;      /* Of the others. */
    TableRows rows;        /* Of a table. */
    const Json *next_row;
    Slot slot, heading_slot; /* A heading with no slot has a box of no width. */
} Block;

typedef struct Composition {
    Page page;
    const Json *spec;
    LIST(Block) blocks;
    SlotList slots;
    Box numbers; /* Where the big numbers go. */
} Composition;

/* Gives each block and the numbers a place: the layout's own where it has enough, else shares of its largest. */
int composition_place(Composition *work);
/* Fills the slide, leaving in each block what it had no room for. */
int composition_write(Composition *work, bool is_first);
/* A look with one flag set, such as "bold". */
Json *text_look_with(Context *ctx, const char *flag);
