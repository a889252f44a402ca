/* Cleaning a web page that LibreOffice has made of an untrusted file. */
#include "privacy/privacy.h"

#include <libxml/HTMLparser.h>
#include <libxml/HTMLtree.h>
#include <limits.h>

static const char unseen_elements[] = "script comment object embed applet iframe frame frameset base link";
static const char address_attributes[] = "href src action formaction background data poster longdesc usemap";

static const char *text_of(const xmlChar *text) {
    return text ? (const char *)text : "";
}

/* A browser passes over spaces and control characters before it reads the scheme. */
static bool is_safe_address(const char *address, bool is_picture) {
    char scheme[16] = "";
    size_t size = 0;
    for (const char *at = address; *at && !strchr(":/?#", *at); at++)
        if ((uint8_t)*at > ' ' && size + 1 < sizeof scheme)
            scheme[size++] = to_lower(*at);
    if (address[strcspn(address, ":/?#")] != ':')
        return true;
    return text_in(scheme, "http https mailto tel ftp") || (is_picture && text_starts(address, "data:image/"));
}

/* LibreOffice adds each cell's unrounded value and its formula, for a spreadsheet that the page is pasted into. */
static bool is_wanted(const xmlNode *element, const xmlAttr *attribute) {
    const char *name = text_of(attribute->name),
               *value = text_of(attribute->children ? attribute->children->content : NULL);
    if (text_starts(name, "on") || text_starts(name, "data-sheets") || text_in(name, "sdval sdnum srcdoc"))
        return false;
    return !text_in(name, address_attributes) ||
           is_safe_address(value, !text_in(text_of(element->name), "a area form"));
}

static bool is_unseen(const xmlNode *node) {
    if (node->type != XML_ELEMENT_NODE)
        return node->type == XML_COMMENT_NODE || node->type == XML_PI_NODE;
    return text_in(text_of(node->name), unseen_elements) || text_equal(text_of(node->name), "meta");
}

static void clean_children(xmlNode *parent) {
    for (xmlNode *node = parent->children, *next; node; node = next) {
        next = node->next;
        if (is_unseen(node)) {
            xmlUnlinkNode(node);
            xmlFreeNode(node);
        } else if (node->type == XML_ELEMENT_NODE) {
            for (xmlAttr *attribute = node->properties, *following; attribute; attribute = following) {
                following = attribute->next;
                if (!is_wanted(node, attribute))
                    xmlRemoveProp(attribute);
            }
            clean_children(node);
        }
    }
}

static void free_page(void *document) {
    xmlFreeDoc(document);
}

int privacy_clean_web_page(Buffer *out, Context *ctx, Slice page) {
    enum { TREE_BYTES_PER_BYTE = 8 };
    SCRATCH(scratch, ctx);
    xmlChar *written = NULL;
    int size = 0;
    xml_start();
    TRY(call_charge(ctx->call, page.size * TREE_BYTES_PER_BYTE));
    htmlDocPtr document = htmlReadMemory(page.data, (int)MIN(page.size, INT_MAX), NULL, "UTF-8",
                                         HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | XML_PARSE_HUGE);
    call_refund(ctx->call, page.size * TREE_BYTES_PER_BYTE);
    if (!document)
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Convert it to pdf or txt instead.",
                    "LibreOffice's web page cannot be read");
    TRY(context_defer(&scratch, free_page, document));
    clean_children((xmlNode *)document);
    htmlSetMetaEncoding(document, (const xmlChar *)"UTF-8");
    htmlDocDumpMemoryFormat(document, &written, &size, 0);
    if (!written)
        return call_out_of_memory(ctx->call);
    buffer_append(out, (Slice){(const char *)written, (size_t)size});
    xmlFree(written);
    return context_check(ctx);
}
