/* The size of code and footnotes on slides made from Markdown. */
#include "pptx/deck_support.h"

#define TEXT "'markdown':'# T\\n\\n- One[^1]\\n- Two\\n\\n~~~\\nrun\\n~~~\\n\\n[^1]: Note'"

TEST(code_and_footnotes_have_their_own_sizes) {
    call("office_generate", "{'path':'a.pptx'," TEXT "}");
    assert_has(read_part("a.pptx", SLIDE_1), "sz='1600'");
    assert_has(read_part("a.pptx", SLIDE_1), "sz='1200'");
}

TEST(they_are_no_larger_than_a_small_body) {
    call("office_generate",
         "{'path':'small.pptx','slides':[{'title':'T','bullets':['a']}],'ops':[{'op':'edit_xml',"
         "'part':'ppt/slideMasters/slideMaster1.xml','xpath':'//p:bodyStyle//a:defRPr','action':'set',"
         "'attribute':'sz','value':'900'}]}");
    edit("small.pptx", "{'op':'edit_xml','part':'" SLIDE_1 "','xpath':'//a:lstStyle/*','action':'remove'}");
    call("office_generate", "{'path':'a.pptx','template':'small.pptx'," TEXT "}");
    const char *slide = read_part("a.pptx", "ppt/slides/slide2.xml");
    assert_lacks(slide, "sz='1600'");
    assert_lacks(slide, "sz='1200'");
    assert_has(slide, "sz='900'");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(code_and_footnotes_have_their_own_sizes),
                                       CASE(they_are_no_larger_than_a_small_body)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
