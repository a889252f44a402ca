#include "pptx/pptx.h"

#include "pptx/edit/edit.h"
#include "pptx/read/read.h"

static const Operation operations[] = {
    {"replace_text", pptx_replace_text},
    {NULL, NULL},
};

static int open_deck(Edit *edit) {
    Deck *deck;
    TRY(deck_open(&deck, edit->package));
    edit->model = deck;
    return 0;
}

const Format pptx_format = {"pptx", deck_read, open_deck, pptx_generate, NULL, operations};
