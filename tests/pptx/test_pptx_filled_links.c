/* Placeholders in the addresses of links. */
#include "pptx/deck_support.h"

static void name_client(const char *name) {
    call("office_generate", "{'path':'m.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[['c','%s']]}]}", name);
}

TEST(a_value_stays_within_its_parameter) {
    deck("{'title':'T','bullets':['[a](https://x.org/?c={{c}}&v=1)','[b](https://x.org/{{path}})',"
         "'[c](https://x.org/?{{query}})','[d](mailto:a@x.org?subject={{coded}})']}");
    edit("a.pptx",
         "{'op':'fill','values':{'c':'A & B #2 +5%%','path':'a/b?c=1#d','query':'a=1&b=2','coded':'a%%20b'}}");
    const char *text = markdown_of("a.pptx");
    assert_has(text, "?c=A%20%26%20B%20%232%20%2B5%25&v=1");
    assert_has(text, "x.org/a/b?c=1#d");
    assert_has(text, "x.org/?a=1&b=2");
    assert_has(text, "subject=a%20b");
}

TEST(a_linked_value_is_escaped_when_it_is_refreshed) {
    name_client("A & B");
    deck("{'title':'T','bullets':['[a](https://x.org/?c={{c}}&v=1)']}");
    edit("a.pptx", "{'op':'fill','from':{'path':'m.xlsx','range':'A1:B1'}}");
    assert_has(markdown_of("a.pptx"), "?c=A%20%26%20B&v=1");
    name_client("C & D");
    edit("a.pptx", "{'op':'refresh_data'}");
    assert_has(markdown_of("a.pptx"), "?c=C%20%26%20D&v=1");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_value_stays_within_its_parameter),
                                       CASE(a_linked_value_is_escaped_when_it_is_refreshed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
