#include "docx/docx.h"

#include "docx/edit/edit.h"
#include "docx/read/read.h"

static const Operation operations[] = {
    {"replace_text", docx_replace_text},
    {NULL, NULL},
};

static int open_document(Edit *edit) {
    Document *document;
    TRY(document_open(&document, edit->package));
    edit->model = document;
    return 0;
}

const Format docx_format = {"docx", document_read, open_document, docx_generate, NULL, operations};
