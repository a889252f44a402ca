/* A sheet's legacy drawing (VML), which holds the boxes of its comments and its form controls. */
#pragma once

#include "xlsx/structure/shift.h"

/* The tree of a legacy drawing. NULL, with a warning, if it is no XML. */
int vml_open(XmlNode **root, Part *part);
int vml_of_sheet(XmlNode **root, Sheet *sheet);
/* Gives the legacy shapes of a copied sheet numbers that no other sheet has. */
int vml_renumber(Sheet *sheet);
int64_t vml_shape_number(const XmlNode *shape);
/* The cell of the comment that an xv:ClientData belongs to. False if it is not a comment's. */
bool vml_note_address(Address *out, const XmlNode *data);
/* With a shift the shapes move. Without one, the boxes of comments in `cleared` go. An emptied drawing is removed. */
int vml_update(Sheet *sheet, XmlNode *shapes, const Shift *shift, Range cleared);

/* What adding one box after another needs. */
typedef struct NoteBoxes {
    int64_t last_shape; /* The greatest number in use. */
    XmlNode *model;     /* The tree of note.xml. */
} NoteBoxes;

/* Adds a box that fits a comment of `length` bytes, and the drawing if need be. */
int vml_add_note_box(Sheet *sheet, NoteBoxes *boxes, Address at, size_t length);
