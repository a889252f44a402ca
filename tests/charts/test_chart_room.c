/* Bars, and the room that they and their labels have. */
#include "charts/chart_support.h"

/* The arguments for three series of `count` values each. */
static const char *data(int count, const char *value) {
    BUFFER(names, fixture.ctx);
    BUFFER(values, fixture.ctx);
    for (int index = 0; index < count; index++) {
        buffer_format(&names, "%s'%d'", index ? "," : "", index);
        buffer_format(&values, "%s%s", index ? "," : "", value);
    }
    const char *all = buffer_text(&values);
    return text_format(fixture.ctx,
                       "'categories':[%s],'series':[{'name':'A','values':[%s]},{'name':'B','values':[%s]},"
                       "{'name':'C','values':[%s]}]",
                       buffer_text(&names), all, all, all);
}

static void chart(const char *options, int count, const char *value) {
    deck(text_format(fixture.ctx, "{'title':'T','chart':{%s,%s}}", options, data(count, value)));
}

static size_t hidden_labels(void) {
    return occurrences(read_part("a.pptx", CHART), "<c:delete val=\"1\"/></c:dLbl>");
}

TEST(narrow_bars_get_upright_labels) {
    chart("'labels':true", 28, "12.5");
    assert_int_equal(hidden_labels(), 0);
    assert_has(read_part("a.pptx", CHART), "rot='-5400000'");
    assert_has(read_part("a.pptx", CHART), "<c:gapWidth val='20'/>");
}

TEST(labels_that_cannot_be_shown_are_refused) {
    chart("'labels':false", 60, "12.5");
    Json *result =
        fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_chart','slide':1,'labels':true}]}");
    assert_has(text_at(result, "error/message"), "180 bars");
}

TEST(new_data_says_that_the_labels_go) {
    chart("'labels':true", 3, "12.5");
    Json *result = edit("a.pptx", "{'op':'set_chart_data','slide':1,%s}", data(60, "12.5"));
    assert_has(text_at(result, "warnings"), "labels_left_out");
    assert_has(read_part("a.pptx", CHART), "<c:majorGridlines");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,%s}", data(3, "12.5"));
    assert_int_equal(hidden_labels(), 0);
}

TEST(an_upright_label_stays_within_its_part_of_a_stack) {
    chart("'labels':true,'stacked':true", 28, "12.5125");
    assert_int_equal(hidden_labels(), 0);
    edit("a.pptx", "{'op':'set_chart','slide':1,'y_axis':{'max':200}}");
    assert_int_equal(hidden_labels(), 84);
}

TEST(a_monthly_line_becomes_bars_a_month_wide) {
    deck("{'chart':{'type':'line','categories':['2026-01-01','2026-02-01','2026-03-01'],"
         "'series':[{'name':'V','values':[1,2,3]}]}}");
    patch_part("a.pptx", CHART, "<c:baseTimeUnit val=\"months\"/>", "<c:baseTimeUnit val=\"days\"/>");
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'column'}");
    assert_has(read_part("a.pptx", CHART), "<c:baseTimeUnit val='months'/>");
}

static void dated(const char *type, const char *dates) {
    deck(text_format(fixture.ctx, "{'chart':{'type':'%s','categories':[%s],'series':[{'name':'V','values':[1,2,3]}]}}",
                     type, dates));
    assert_has(read_part("a.pptx", CHART), "</c:dateAx>");
}

static const char *axis_of_columns(const char *dates) {
    dated("line", dates);
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'column'}");
    return between(read_part("a.pptx", CHART), "<c:catAx", "</c:catAx>");
}

TEST(weeks_and_quarters_leave_the_calendar_as_bars) {
    assert_has(axis_of_columns("'2026-01-05','2026-01-12','2026-01-19'"), "<c:auto val='0'/>");
    assert_has(axis_of_columns("'2026-03-31','2026-06-30','2026-09-30'"), "minMax");
    assert_has(axis_of_columns("'2026-01-19','2026-01-12','2026-01-05'"), "maxMin");
}

TEST(monthly_bars_leave_the_calendar_for_weekly_data) {
    dated("column", "'2026-01-01','2026-02-01','2026-03-01'");
    edit("a.pptx", "{'op':'set_chart_data','slide':1,'categories':['2026-01-05','2026-01-12'],"
                   "'series':[{'name':'V','values':[1,2]}]}");
    assert_has(read_part("a.pptx", CHART), "</c:catAx>");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(narrow_bars_get_upright_labels),
                                       CASE(labels_that_cannot_be_shown_are_refused),
                                       CASE(new_data_says_that_the_labels_go),
                                       CASE(an_upright_label_stays_within_its_part_of_a_stack),
                                       CASE(a_monthly_line_becomes_bars_a_month_wide),
                                       CASE(weeks_and_quarters_leave_the_calendar_as_bars),
                                       CASE(monthly_bars_leave_the_calendar_for_weekly_data)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
