/* Text boxes, which Word writes once more for older readers. */
#include "support/test.h"

#define BODY "word/document.xml"
#define P(text) "<w:p><w:r><w:t>" text "</w:t></w:r></w:p>"
#define SHAPE(content) "<v:shape><v:textbox><w:txbxContent>" content "</w:txbxContent></v:textbox></v:shape>"
#define BOX(content, shapes)                                                                                 \
    "<w:p><w:r><mc:AlternateContent xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006' " \
    "xmlns:wps='http://schemas.microsoft.com/office/word/2010/wordprocessingShape' "                         \
    "xmlns:v='urn:schemas-microsoft-com:vml'><mc:Choice Requires='wps'><w:drawing><wps:wsp><wps:txbx>"       \
    "<w:txbxContent>" content                                                                                \
    "</w:txbxContent></wps:txbx></wps:wsp></w:drawing></mc:Choice><mc:Fallback><w:pict>" shapes              \
    "</w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>"

static const char *fallback(void) {
    const char *start = strstr(read_part("a.docx", BODY), "<mc:Fallback");
    assert_non_null(start);
    return start;
}

TEST(the_fallback_follows_an_edit_of_blocks) {
    make_document("a.docx", BOX(P("Secret") P("Old news"), SHAPE(P("Secret") P("Old news"))));
    edit("a.docx", "{'op':'delete','block':'Secret'},{'op':'set_text','block':'Old news','text':'Fresh'},"
                   "{'op':'insert','after':'Fresh','markdown':'[Added](https://example.com/x)'}");
    assert_lacks(fallback(), "Secret");
    assert_lacks(fallback(), "Old");
    assert_has(fallback(), "Added");
    edit("a.docx", "{'op':'delete','block':'Added'}");
    assert_lacks(read_part("a.docx", "word/_rels/document.xml.rels"), "example.com");
}

TEST(scrub_removes_what_only_a_fallback_says) {
    make_document("a.docx", P("Body") BOX(P("News"), SHAPE(P("Secret") P("News"))));
    edit("a.docx", "{'op':'set_text','block':'Body','text':'Other'}");
    assert_has(fallback(), "Secret");
    edit("a.docx", "{'op':'scrub'}");
    assert_lacks(fallback(), "Secret");
}

TEST(a_fallback_of_another_build_goes) {
    make_document("a.docx", BOX(P("Secret") P("News"), SHAPE(P("Secret")) SHAPE(P("News"))));
    edit("a.docx", "{'op':'delete','block':'Secret'}");
    assert_lacks(read_part("a.docx", BODY), "Secret");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_fallback_follows_an_edit_of_blocks),
                                       CASE(scrub_removes_what_only_a_fallback_says),
                                       CASE(a_fallback_of_another_build_goes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
