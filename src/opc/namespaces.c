#include "opc/namespaces.h"

#define ECMA "http://schemas.openxmlformats.org/"
#define ISO "http://purl.oclc.org/ooxml/"
#define OFFICE "http://schemas.microsoft.com/office/"

const Namespace namespaces[] = {
    {"w", ECMA "wordprocessingml/2006/main", ISO "wordprocessingml/main"},
    {"a", ECMA "drawingml/2006/main", ISO "drawingml/main"},
    {"p", ECMA "presentationml/2006/main", ISO "presentationml/main"},
    {"x", ECMA "spreadsheetml/2006/main", ISO "spreadsheetml/main"},
    {"r", ECMA "officeDocument/2006/relationships", ISO "officeDocument/relationships"},
    {"c", ECMA "drawingml/2006/chart", ISO "drawingml/chart"},
    {"m", ECMA "officeDocument/2006/math", ISO "officeDocument/math"},
    {"wp", ECMA "drawingml/2006/wordprocessingDrawing", ISO "drawingml/wordprocessingDrawing"},
    {"xdr", ECMA "drawingml/2006/spreadsheetDrawing", ISO "drawingml/spreadsheetDrawing"},
    {"cdr", ECMA "drawingml/2006/chartDrawing", ISO "drawingml/chartDrawing"},
    {"pic", ECMA "drawingml/2006/picture", ISO "drawingml/picture"},
    {"dgm", ECMA "drawingml/2006/diagram", ISO "drawingml/diagram"},
    {"ep", ECMA "officeDocument/2006/extended-properties", ISO "officeDocument/extendedProperties"},
    {"op", ECMA "officeDocument/2006/custom-properties", ISO "officeDocument/customProperties"},
    {"vt", ECMA "officeDocument/2006/docPropsVTypes", ISO "officeDocument/docPropsVTypes"},
    {"ds", ECMA "officeDocument/2006/customXml", ISO "officeDocument/customXml"},
    {"mc", ECMA "markup-compatibility/2006", NULL},
    {"ct", ECMA "package/2006/content-types", NULL},
    {"rel", ECMA "package/2006/relationships", NULL},
    {"cp", ECMA "package/2006/metadata/core-properties", NULL},
    {"xml", "http://www.w3.org/XML/1998/namespace", NULL},
    {"xsi", "http://www.w3.org/2001/XMLSchema-instance", NULL},
    {"dc", "http://purl.org/dc/elements/1.1/", NULL},
    {"dcterms", "http://purl.org/dc/terms/", NULL},
    {"v", "urn:schemas-microsoft-com:vml", NULL},
    {"o", "urn:schemas-microsoft-com:office:office", NULL},
    {"xv", "urn:schemas-microsoft-com:office:excel", NULL},
    {"w10", "urn:schemas-microsoft-com:office:word", NULL},
    {"ax", OFFICE "2006/activeX", NULL},
    {"w14", OFFICE "word/2010/wordml", NULL},
    {"w15", OFFICE "word/2012/wordml", NULL},
    {"w16cid", OFFICE "word/2016/wordml/cid", NULL},
    {"w16cex", OFFICE "word/2018/wordml/cex", NULL},
    {"w16se", OFFICE "word/2015/wordml/symex", NULL},
    {"wp14", OFFICE "word/2010/wordprocessingDrawing", NULL},
    {"wps", OFFICE "word/2010/wordprocessingShape", NULL},
    {"wpg", OFFICE "word/2010/wordprocessingGroup", NULL},
    {"a14", OFFICE "drawing/2010/main", NULL},
    {"a16", OFFICE "drawing/2014/main", NULL},
    {"asvg", OFFICE "drawing/2016/SVG/main", NULL},
    {"ahyp", OFFICE "drawing/2018/hyperlinkcolor", NULL},
    {"adec", OFFICE "drawing/2017/decorative", NULL},
    {"c14", OFFICE "drawing/2007/8/2/chart", NULL},
    {"c15", OFFICE "drawing/2012/chart", NULL},
    {"c16", OFFICE "drawing/2014/chart", NULL},
    {"cx", OFFICE "drawing/2014/chartex", NULL},
    {"dsp", OFFICE "drawing/2008/diagram", NULL},
    {"p14", OFFICE "powerpoint/2010/main", NULL},
    {"p15", OFFICE "powerpoint/2012/main", NULL},
    {"p159", OFFICE "powerpoint/2015/09/main", NULL},
    {"p188", OFFICE "powerpoint/2018/8/main", NULL},
    {"x14", OFFICE "spreadsheetml/2009/9/main", NULL},
    {"x14ac", OFFICE "spreadsheetml/2009/9/ac", NULL},
    {"x15", OFFICE "spreadsheetml/2010/11/main", NULL},
    {"xr", OFFICE "spreadsheetml/2014/revision", NULL},
    {"xda", OFFICE "spreadsheetml/2017/dynamicarray", NULL},
    {"xtc", OFFICE "spreadsheetml/2018/threadedcomments", NULL},
    {"xm", OFFICE "excel/2006/main", NULL},
    {"q", "urn:quire:office", NULL},
    {NULL, NULL, NULL},
};

const Namespace *namespace_by_uri(const char *uri) {
    for (const Namespace *known = namespaces; uri && known->prefix; known++)
        if (text_equal(uri, known->transitional) || text_equal(uri, known->strict))
            return known;
    return NULL;
}

const Namespace *namespace_by_prefix(Slice prefix) {
    for (const Namespace *known = namespaces; known->prefix; known++)
        if (slice_is(prefix, known->prefix))
            return known;
    return NULL;
}

const char *namespace_uri(const Namespace *known, bool strict) {
    return strict && known->strict ? known->strict : known->transitional;
}
