/* Page numbers in a table of contents, from the real engine. */
#include "support/test.h"

TEST(entries_have_the_numbers_that_their_pages_show) {
    call("office_generate", "{'path':'a.docx','markdown':'[TOC]\\n\\n# Near\\n\\n\\\\pagebreak\\n\\n# "
                            "Far','design':{'first_page_number':4,'page_number_format':'i'}}");
    assert_has(markdown_of("a.docx"), "] Near\tiv\n");
    assert_has(markdown_of("a.docx"), "] Far\tv\n");
    assert_lacks(read_part("a.docx", "word/document.xml"), "smartTag");
    assert_lacks(read_part("a.docx", "word/settings.xml"), "updateFields");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(entries_have_the_numbers_that_their_pages_show)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
