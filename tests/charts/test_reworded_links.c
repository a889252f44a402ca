/* Linked figures in a text that was reworded, beside other figures that say the same. */
#include "charts/chart_support.h"

#define FILL "{'op':'fill','from':{'path':'b.xlsx'}}"
#define REFRESH "{'op':'refresh_data'}"

/* The price and the fee are 100 when they are filled in. Then the price becomes 200. */
static void reword(const char *template, const char *reworded) {
    book("b.xlsx", "[['price',100],['fee',100]]", "");
    deck(text_format(fixture.ctx, "{'title':'T','bullets':%s}", template));
    edit("a.pptx", FILL);
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','text':%s}", reworded);
    book("b.xlsx", "[['price',200],['fee',100]]", "");
}

TEST(a_figure_is_told_from_its_equals) {
    static const char *const cases[][3] = {
        {"['Price {{price}}','Cap 100']", "['Cap 100']", "- Cap 100\n"},
        {"['Price {{price}}','Cap 100']", "['Cap 100','Our price is 100']", "- Cap 100\n- Our price is 200\n"},
        {"['Price {{price}}','Fee {{fee}}']", "['Fee 100']", "- Fee 100\n"},
        {"['Price {{price}}','Fee {{fee}}']", "['Fee 100','Our price is 100']", "- Fee 100\n- Our price is 200\n"},
        {"['Price {{price}}']", "['We ask a price of 100 Euro']", "of 200 Euro"},
        {"['Price {{price}}']", "['Price 100 for 100 seats']", "Price 200 for 100 seats"},
        {"['Spend {{price}}, earn {{price}}']", "['You spend 100 to earn 100']", "spend 200 to earn 200"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        reword(cases[index][0], cases[index][1]);
        edit("a.pptx", REFRESH);
        assert_has(markdown_of("a.pptx"), cases[index][2]);
    }
}

TEST(a_figure_in_doubt_refuses_a_new_value) {
    static const char *const cases[][2] = {{"['Price {{price}}, cap 100']", "['Cap 100']"},
                                           {"['Price {{price}}, cap 100']", "['The cap is 100, the price is 100']"},
                                           {"['Price {{price}} and fee {{fee}}']", "['Fee 100 and price 100']"},
                                           {"['Price {{price}}','Fee {{fee}}']", "['The fee is 100']"},
                                           {"['Price {{price}}']", "['We have 100 stores']"},
                                           {"['Price {{price}}']", "['We are 100% sure']"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        reword(cases[index][0], cases[index][1]);
        fails("refused", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}");
        edit("a.pptx", "{'op':'refresh_data','unlink':['price']}");
        assert_lacks(markdown_of("a.pptx"), "200");
    }
}

TEST(a_doubt_outlasts_a_refresh_and_ends_with_a_new_placeholder) {
    reword("['Price {{price}}, cap 100']", "['The cap is 100, the price is 100']");
    book("b.xlsx", "[['price',100],['fee',100]]", "");
    edit("a.pptx", REFRESH);
    book("b.xlsx", "[['price',200],['fee',100]]", "");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}");
    edit("a.pptx", "{'op':'replace_text','find':'price is 100','with':'price is {{price}}'}," FILL
                   ",{'op':'refresh_data','unlink':['price']}");
    book("b.xlsx", "[['price',300],['fee',100]]", "");
    edit("a.pptx", REFRESH);
    assert_has(markdown_of("a.pptx"), "The cap is 100, the price is 300");
}

TEST(a_refresh_notes_the_equals_of_the_new_figure) {
    reword("['Price {{price}}','Cap 200']", "['Price 100','Cap 200','Net']");
    edit("a.pptx", REFRESH ",{'op':'set_text','slide':1,'shape':'body','text':['Cap 200']}");
    book("b.xlsx", "[['price',300],['fee',100]]", "");
    edit("a.pptx", REFRESH);
    assert_has(markdown_of("a.pptx"), "Cap 200");
}

TEST(a_document_has_the_same_doubts) {
    book("b.xlsx", "[['price',100],['fee',100]]", "");
    call("office_generate", "{'path':'a.docx','markdown':'Price {{price}}, cap 100.','ops':[" FILL "]}");
    edit("a.docx", "{'op':'replace_text','find':'Price 100, cap','with':'Cap'}");
    book("b.xlsx", "[['price',200],['fee',100]]", "");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[" REFRESH "]}");
}

TEST(an_uncommon_figure_is_known_among_other_words) {
    book("b.xlsx", "[['price',4217]]", "");
    deck("{'title':'T','bullets':['Price {{price}}']}");
    edit("a.pptx", FILL ",{'op':'set_text','slide':1,'shape':'body','text':'Der Preis ist 4217 Euro'}");
    book("b.xlsx", "[['price',200]]", "");
    edit("a.pptx", REFRESH);
    assert_has(markdown_of("a.pptx"), "ist 200 Euro");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(an_uncommon_figure_is_known_among_other_words),
                                       CASE(a_figure_is_told_from_its_equals),
                                       CASE(a_figure_in_doubt_refuses_a_new_value),
                                       CASE(a_doubt_outlasts_a_refresh_and_ends_with_a_new_placeholder),
                                       CASE(a_refresh_notes_the_equals_of_the_new_figure),
                                       CASE(a_document_has_the_same_doubts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
