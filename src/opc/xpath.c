#include "opc/xpath.h"

#include <errno.h>
#include <libxml/parser.h>
#include <libxml/xpathInternals.h>

enum { TREE_BYTES_PER_BYTE = 25, MOST_STEPS = 200 * 1000 * 1000, FIRST_STACK = 10 };

/* Both trees have the same elements in the same order. */
static void pair_elements(xmlNodePtr theirs, XmlNode *ours) {
    theirs->_private = ours;
    XmlNode *child = xml_child(ours, NULL);
    for (xmlNodePtr other = xmlFirstElementChild(theirs); other && child;
         other = xmlNextElementSibling(other), child = xml_next(child, NULL))
        pair_elements(other, child);
}

static const char *take_text(Context *ctx, xmlChar *text) {
    const char *copy = text_copy(ctx, (const char *)text);
    xmlFree(text);
    return copy;
}

static int collect(XmlMatches *out, Context *ctx, xmlXPathObjectPtr found) {
    if (found->type != XPATH_NODESET)
        return LIST_ADD(ctx, out, (XmlMatch){.value = take_text(ctx, xmlXPathCastToString(found))});
    for (int index = 0; found->nodesetval && index < found->nodesetval->nodeNr; index++) {
        xmlNodePtr node = found->nodesetval->nodeTab[index];
        if (node->type != XML_ELEMENT_NODE && node->type != XML_ATTRIBUTE_NODE && node->type != XML_TEXT_NODE)
            continue;
        XmlMatch match = {.node = node->type == XML_ELEMENT_NODE ? node->_private : node->parent->_private};
        const Namespace *known =
            node->type == XML_ATTRIBUTE_NODE && node->ns ? namespace_by_uri((const char *)node->ns->href) : NULL;
        if (node->type != XML_ELEMENT_NODE)
            match.value = take_text(ctx, xmlNodeGetContent(node));
        if (node->type == XML_ATTRIBUTE_NODE)
            match.attribute = known      ? text_format(ctx, "%s:%s", known->prefix, node->name)
                              : node->ns ? text_format(ctx, "{%s}%s", node->ns->href, node->name)
                                         : text_copy(ctx, (const char *)node->name);
        TRY(LIST_ADD(ctx, out, match));
    }
    return 0;
}

#if LIBXML_VERSION >= 21200
static void stay_silent(void *payload, const xmlError *error) {
#else
static void stay_silent(void *payload, xmlError *error) {
#endif
    (void)payload, (void)error;
}

/* As xmlXPathEval, which in libxml2 2.9 frees a block twice if it has no memory for its stack. */
static xmlXPathObjectPtr run_xpath(xmlXPathContextPtr scope, const char *xpath) {
    xmlXPathParserContextPtr parser = xmlXPathNewParserContext((const xmlChar *)xpath, scope);
    if (!parser)
        return NULL;
    parser->valueTab = xmlMalloc(FIRST_STACK * sizeof(xmlXPathObjectPtr));
    parser->valueMax = FIRST_STACK;
    if (parser->valueTab)
        xmlXPathEvalExpr(parser);
    xmlXPathObjectPtr found = parser->valueTab && !parser->error ? valuePop(parser) : NULL;
    xmlXPathFreeParserContext(parser);
    return found;
}

static int evaluate(XmlMatches *out, Context *ctx, xmlDocPtr document, bool strict, const char *xpath) {
    xmlXPathContextPtr scope = xmlXPathNewContext(document);
    if (!scope)
        return call_out_of_memory(ctx->call);
    scope->error = stay_silent;
    scope->opLimit = MOST_STEPS;
    for (xmlNsPtr own = xmlDocGetRootElement(document)->nsDef; own; own = own->next)
        if (own->prefix)
            xmlXPathRegisterNs(scope, own->prefix, own->href);
    for (const Namespace *known = namespaces; known->prefix; known++)
        xmlXPathRegisterNs(scope, (const xmlChar *)known->prefix, (const xmlChar *)namespace_uri(known, strict));
    xmlXPathObjectPtr found = run_xpath(scope, xpath);
    int status =
        found ? collect(out, ctx, found)
              : FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                     "Write XPath 1.0 with the usual prefixes: w:, a:, p:, c:, r:, and x: for a workbook's elements.",
                     "the xpath %s is not valid, or takes too long", text_brief(ctx, xpath, 200));
    xmlXPathFreeObject(found);
    xmlXPathFreeContext(scope);
    return status;
}

int xml_select(XmlMatches *out, Context *ctx, XmlNode *root, bool strict, const char *xpath) {
    BUFFER(text, ctx);
    *out = (XmlMatches){0};
    xml_write(&text, ctx, root, strict);
    TRY(call_charge(ctx->call, text.size * TREE_BYTES_PER_BYTE));
    /* With too little memory libxml2 may leave nodes out and report nothing, so only errno tells. */
    errno = 0;
    xmlDocPtr document = xmlReadMemory(buffer_text(&text), (int)MIN(text.size, (size_t)INT32_MAX), NULL, NULL,
                                       XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    bool is_whole = document && errno != ENOMEM;
    if (is_whole)
        pair_elements(xmlDocGetRootElement(document), root);
    int status = is_whole ? evaluate(out, ctx, document, strict, xpath) : 0;
    if (!is_whole || errno == ENOMEM)
        status = call_out_of_memory(ctx->call);
    xmlFreeDoc(document);
    call_refund(ctx->call, text.size * TREE_BYTES_PER_BYTE);
    return status;
}
