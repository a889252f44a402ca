/* Redacting text that lies in several elements. Only their texts change, so every run keeps its look, and a tracked
 * change its author. The stand-in goes where the match began. */
#include "privacy/redact/redactor.h"

#include "text/passage.h"
#include "text/xstring.h"

/* One element's share of a text. */
typedef struct Strand {
    XmlNode *node; /* NULL for a tab or the like, which stays. */
    const char *text;
} Strand;

typedef LIST(Strand) Strands;

typedef enum Version { VERSION_ACCEPTED, VERSION_REJECTED, VERSION_VISIBLE, VERSION_ALL, VERSIONS } Version;

static const char *text_of(Context *ctx, const XmlNode *node) {
    return xml_is(node, "x:t") ? xstring_text(ctx, xml_text(node)) : xml_text(node);
}

static void set_text(Context *ctx, XmlNode *node, const char *text) {
    if (xml_is(node, "a:t"))
        xml_set_text(ctx, node, text);
    else
        xml_set_spaced_text(ctx, node, xml_is(node, "x:t") ? xstring_stored(ctx, text) : text);
}

static bool redact_strands(Redactor *redactor, const Strands *strands, TextForm form) {
    BUFFER(whole, redactor->ctx);
    BUFFER(rest, redactor->ctx);
    EACH (strand, strands)
        buffer_add(&whole, strand->text);
    if (!redactor_find(redactor, buffer_slice(&whole), form))
        return false;
    redactor_refuse_cut_words(redactor, buffer_slice(&whole));
    Match *match = redactor->matches.items, *last = match + redactor->matches.count;
    size_t at = 0;
    EACH (strand, strands) {
        rest.size = 0;
        for (const char *byte = strand->text; *byte; byte++, at++) {
            while (match < last && match->end <= at)
                match++;
            if (match == last || at < match->start) {
                buffer_put(&rest, *byte);
            } else if (strand->node) {
                buffer_add(&rest, match->with);
                match->with = "";
            }
        }
        if (strand->node && !slice_is(buffer_slice(&rest), strand->text))
            set_text(redactor->ctx, strand->node, buffer_text(&rest));
    }
    return true;
}

static bool is_in_version(const Piece *piece, Version version) {
    switch (version) {
    case VERSION_ACCEPTED:
        return !piece->is_deleted;
    case VERSION_REJECTED:
        return piece->is_deleted || !piece->change;
    case VERSION_VISIBLE:
        return !piece->is_deleted && !piece->is_hidden;
    default:
        return true;
    }
}

static int list_strands(Strands *out, Context *scratch, const Passage *passage, Version version) {
    EACH (piece, &passage->pieces) {
        XmlNode *node = xml_is(piece->node, "a:fld") ? xml_child(piece->node, "a:t") : piece->node;
        if (!piece_is_text(piece) || !is_in_version(piece, version))
            continue;
        if (xml_is_any(node, "w:t w:delText a:t x:t"))
            TRY(LIST_ADD(scratch, out, (Strand){node, text_of(scratch, node)}));
        else
            TRY(LIST_ADD(scratch, out, (Strand){NULL, slice_copy(scratch, piece->text)}));
    }
    return 0;
}

int redact_passage(Redactor *redactor, const XmlNode *node, unsigned options, TextForm form) {
    SCRATCH(scratch, redactor->ctx);
    PASSAGE(passage, &scratch);
    bool has_versions = false, has_changed = false;
    TRY(passage_read(&passage, node, options));
    EACH (piece, &passage.pieces)
        has_versions |= piece->change || piece->is_deleted || piece->is_hidden;
    for (int version = 0; version < (has_versions ? VERSIONS : 1); version++) {
        Strands strands = {0};
        TRY(list_strands(&strands, &scratch, &passage, (Version)version));
        has_changed |= redact_strands(redactor, &strands, form);
    }
    if (has_changed) /* It says how the old text is spoken. */
        xml_remove_children(passage.node, "x:rPh");
    return redactor->status;
}

static const char *redact_field(void *redactor, const char *instruction) {
    return redact_instruction(redactor, instruction);
}

int redact_fields_and_equations(Redactor *redactor, XmlNode *root) {
    SCRATCH(scratch, redactor->ctx);
    EACH_BELOW (node, root, "m:oMath") {
        Strands equation = {0};
        EACH_BELOW (text, node, "m:t")
            TRY(LIST_ADD(&scratch, &equation, (Strand){text, xml_text(text)}));
        redact_strands(redactor, &equation, AS_TEXT);
    }
    TRY(tree_rewrite_instructions(&(size_t){0}, redactor->ctx, root, redact_field, redactor));
    return redactor->status;
}
