/* The finish of text and tables, and motion. */
#include "pptx/deck_support.h"

static const char *slide(void) {
    return read_part("a.pptx", SLIDE_1);
}

TEST(some_words_take_a_look_of_their_own) {
    deck("{'title':'T','bullets':[{'text':'Up **14**% "
         "now','words':[{'find':'14%','color':'accent2'}],'line_spacing':1.5,'space_after':6}]}");
    assert_int_equal(occurrences(slide(), "accent2"), 2);
    assert_has(slide(), "<a:t> now</a:t>");
    assert_has(slide(), "<a:lnSpc><a:spcPct val=\"150000\"/></a:lnSpc>");
    assert_has(slide(), "<a:spcAft><a:spcPts val=\"600\"/></a:spcAft>");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'body','margin':{'left':20},'words':[{'find':'now','position':'"
                   "raised'}]}");
    assert_has(markdown_of("a.pptx"), "<sup>now</sup>");
    assert_has(slide(), "lIns=\"254000\"");
    fails("not_found", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_shape','slide':1,'shape':'body','words':[{'find':'x','bold':true}]}]}");
}

TEST(a_word_in_a_chevron_gets_smaller_type) {
    deck("{'layout':'blank'}");
    Json *result =
        edit("a.pptx", "{'op':'add_shape','slide':1,'type':'chevron','text':'Implementation','width':180,'height':64}");
    assert_string_equal(warnings_of(result), "");
    assert_has(slide(), " sz=\"1");
    assert_lacks(slide(), "fontScale");
}

TEST(rows_and_borders_are_formatted) {
    deck("{'table':{'rows':[['a','b'],['c',1],['d',2]],'row_formats':{'2':{'italic':true,'border_bottom':'#112233'},'"
         "last':{'fill':'#445566'}}}}");
    assert_int_equal(occurrences(slide(), " i=\"1\""), 2);
    assert_int_equal(occurrences(slide(), "<a:lnB "), 2);
    assert_int_equal(occurrences(slide(), "<a:lnT "), 2);
    assert_int_equal(occurrences(slide(), "445566"), 2);
    edit("a.pptx", "{'op':'set_table','slide':1,'borders':'outline','border':{'color':'#778899','width':2}}");
    assert_int_equal(occurrences(slide(), "778899"), 10);
    assert_lacks(slide(), "112233");
    assert_non_null(
        json_get(attempt("office_edit",
                         "{'path':'a.pptx','ops':[{'op':'set_table','slide':1,'row_formats':{'9':{'bold':true}}}]}"),
                 "error"));
}

TEST(paragraphs_come_in_with_their_sub_points) {
    deck("{'title':'T','bullets':['a',['b'],'c']}");
    edit("a.pptx", "{'op':'animate','slide':1,'shape':'body','effect':'fly','side':'left','by':'paragraph'},"
                   "{'op':'animate','slide':1,'shape':'title','effect':'fade_out','start':'after_previous'}");
    assert_int_equal(occurrences(slide(), "clickEffect"), 2);
    assert_int_equal(occurrences(slide(), "withEffect"), 1);
    assert_int_equal(occurrences(slide(), "mainSeq"), 1);
    assert_has(slide(), "presetID=\"2\" presetClass=\"entr\" presetSubtype=\"8\"");
    assert_has(slide(), "<p:cond delay=\"500\"/>");
    assert_has(slide(), "build=\"p\"");
    edit("a.pptx", "{'op':'animate','slide':1,'shape':['body','title'],'effect':'none'}");
    assert_lacks(slide(), "p:timing");
    fails("invalid_argument", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'animate','slide':1,'shape':'body','effect':'fade','side':'left'}]}");
}

TEST(morph_has_a_fade_for_older_programs) {
    deck("{'title':'T','transition':'morph','advance_after':2}");
    assert_has(slide(), "<p159:morph option=\"byObject\"/>");
    assert_has(slide(), "<p:fade/></p:transition></mc:Fallback>");
    assert_int_equal(occurrences(slide(), "advTm=\"2000\""), 2);
    edit("a.pptx", "{'op':'set_slide','slide':1,'transition':'wipe'}");
    assert_lacks(slide(), "morph");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(some_words_take_a_look_of_their_own), CASE(a_word_in_a_chevron_gets_smaller_type),
        CASE(rows_and_borders_are_formatted), CASE(paragraphs_come_in_with_their_sub_points),
        CASE(morph_has_a_fade_for_older_programs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
