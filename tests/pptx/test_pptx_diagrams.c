/* Diagrams from content, on slides and in documents, and connectors that find their way. */
#include "pptx/deck_support.h"

#include <stdlib.h>

#define DIAGRAM(rest) "{'title':'T','diagram':{" rest "}}"
#define BOX(name, x, y)                                                                                     \
    "{'op':'add_shape','slide':1,'type':'rectangle','name':'" name "','text':'" name "','x':" #x ",'y':" #y \
    ",'width':120,'height':50},"

static const char *const types[] = {"process", "timeline", "cycle", "matrix", "tree",
                                    "funnel",  "pyramid",  "cards", "gantt",  "flow"};

static const char *faults(void) {
    BUFFER(text, fixture.ctx);
    EACH_JSON (finding, json_get(call("office_check", "{'path':'a.pptx'}"), "findings"))
        if (!text_equal(text_at(finding, "severity"), "note"))
            buffer_format(&text, "%s;", json_print(fixture.ctx, finding));
    return buffer_keep(&text, fixture.ctx);
}

static const char *refusal(const char *diagram) {
    return text_at(attempt("office_generate", "{'path':'no.pptx','slides':[{'title':'T','diagram':{%s}}]}", diagram),
                   "error/message");
}

static const char *random_words(uint32_t most) {
    static const char *const words[] = {"a",        "plan", "market", "Implementation", "cost", "of",
                                        "regional", "R&D",  "2027"};
    BUFFER(text, fixture.ctx);
    for (uint32_t count = 1 + random_below(most); count--;)
        buffer_format(&text, " %s", words[random_below(COUNT(words))]);
    return buffer_keep(&text, fixture.ctx);
}

static const char *random_diagram(const char *type, uint32_t count) {
    BUFFER(text, fixture.ctx);
    uint32_t detail = random_below(3) * 6, below = text_equal(type, "gantt") ? 0 : random_below(3);
    buffer_format(&text, "'type':'%s','items':[", type);
    for (uint32_t index = 0; index < count; index++) {
        buffer_format(&text, "%s{'text':'N%u%s'", index ? "," : "", index, random_words(2));
        if (detail)
            buffer_format(&text, ",'detail':'%s'", random_words(detail));
        if (below == 2 && random_below(2))
            buffer_format(&text, ",'items':['%s','%s']", random_words(3), random_words(3));
        if (text_equal(type, "gantt"))
            buffer_format(&text, ",'start':%u,'end':%u", index + 1, index + 1 + random_below(5));
        if (text_equal(type, "flow"))
            buffer_format(&text, ",'id':'%u'", index);
        buffer_add(&text, "}");
    }
    for (uint32_t index = 1; text_equal(type, "flow") && index < count + 2; index++)
        buffer_format(&text, "%s{'from':'%u','to':'%u'}", index > 1 ? "," : "],'edges':[",
                      random_below(MIN(index, count)), index < count ? index : random_below(count));
    buffer_add(&text, "]");
    return buffer_keep(&text, fixture.ctx);
}

TEST(any_diagram_is_whole_and_sound_or_is_refused) {
    enum { ROUNDS = 60 };
    size_t made = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        const char *type = types[round % COUNT(types)];
        uint32_t count = text_equal(type, "matrix") ? 4 + 2 * random_below(2) : 2 + random_below(8);
        const char *diagram = random_diagram(type, count);
        Json *result = attempt("office_generate",
                               "{'path':'a.pptx','overwrite':true,'slides':[{'title':'T','diagram':{%s}}]}", diagram);
        if (json_get(result, "error")) {
            assert_has(text_at(result, "error/message"), "does not fit even in");
            continue;
        }
        made++;
        if (*faults())
            fail_msg("%s in %s", faults(), diagram);
        for (uint32_t index = 0; index < count; index++)
            assert_has(read_part("a.pptx", SLIDE_1), quoted(">N%u ", index));
        assert_lacks(read_part("a.pptx", SLIDE_1), "srgbClr");
    }
    assert_true(made > ROUNDS * 3 / 4);
}

TEST(siblings_share_one_size_and_lines_are_glued) {
    deck(DIAGRAM("'type':'tree','items':[{'text':'Head','items':['A','Internationalisation','C','D','E','F']}]"));
    const char *xml = read_part("a.pptx", SLIDE_1), *size = strstr(strstr(xml, "name=\"Head\""), " sz=");
    assert_int_equal(occurrences(strstr(xml, "<p:grpSp>"), quoted("%.10s", size)), 7);
    assert_int_equal(occurrences(xml, "<a:stCxn"), 6);
    assert_int_equal(occurrences(xml, "<a:endCxn"), 6);
    assert_has(xml, "descr=\"Tree: Head\"");
}

TEST(a_gantt_puts_bars_under_their_months) {
    deck(DIAGRAM("'type':'gantt','items':[{'text':'A','start':'2027-01','end':'2027-Q2'},{'text':'B','start':'2027-07-"
                 "01','end':'2027-12-31'}]"));
    const char *xml = read_part("a.pptx", SLIDE_1), *first = strstr(xml, "name=\"Bar\""),
               *second = strstr(first + 1, "name=\"Bar\"");
    long x = strtol(strstr(first, " x=\"") + 4, NULL, 10), width = strtol(strstr(first, " cx=\"") + 5, NULL, 10),
         next = strtol(strstr(second, " x=\"") + 4, NULL, 10),
         july = strtol(strstr(strstr(xml, "name=\"Jul\""), " x=\"") + 4, NULL, 10);
    assert_true(labs(x + width - next) <= 1);
    assert_true(labs(july - next) < 12700);
}

TEST(what_cannot_be_drawn_is_refused_with_its_cause) {
    assert_has(refusal(quoted("'type':'cards','items':['%s']", repeated("W", 200))), "is wider than its place");
    assert_has(refusal(quoted("'type':'process','items':[{'text':'a','detail':'%s'}]", repeated("word ", 2000))),
               "pt of height");
    assert_has(refusal("'type':'matrix','items':['a','b','c','d','e']"), "do not fill a matrix");
    assert_has(refusal("'type':'flow','items':['a','b'],'edges':[{'from':'a','to':'c'}]"), "no item \"c\"");
    assert_has(refusal("'type':'gantt','items':[{'text':'a','start':'2027-02-30'}]"), "neither a date nor a period");
    assert_has(refusal("'type':'gantt','items':[{'text':'a','start':3,'end':1}]"), "ends before it starts");
    assert_has(refusal("'type':'tree','items':[{'text':'a','items':[{'txt':'b'}]}]"), "txt");
    assert_has(refusal("'type':'cycle','items':[{'text':'a','start':1},'b']"), "start");
    assert_has(refusal("'type':'cards','items':[{'text':'a','items':[{'text':'b','items':['c']}]}]"), "levels");
    assert_false(file_exists("no.pptx"));
}

TEST(add_diagram_keeps_to_its_box) {
    deck("{'layout':'title_only','title':'T'}");
    edit("a.pptx", "{'op':'add_diagram','slide':1,'name':'D','type':'funnel','items':['a','b'],'x':100,'y':150,'width':"
                   "300,'height':200}");
    const Json *group = shape_named(1, "D");
    assert_true(json_number(group, "x", 0) >= 100 &&
                json_number(group, "x", 0) + json_number(group, "width", 999) <= 400.1);
    assert_true(json_number(group, "y", 0) >= 150 &&
                json_number(group, "y", 0) + json_number(group, "height", 999) <= 350.1);
}

TEST(a_document_takes_every_type) {
    call("office_generate", "{'path':'a.docx','markdown':'Before'}");
    for (size_t index = 0; index < COUNT(types); index++) {
        const char *more = text_equal(types[index], "gantt") ? ",'start':1" : "";
        edit("a.docx",
             "{'op':'add_diagram','type':'%s','caption':'C','items':[{'text':'%s "
             "one'%s},{'text':'b'%s},{'text':'c'%s},{'text':'d'%s}]}",
             types[index], types[index], more, more, more, more);
        assert_has(markdown_of("a.docx"), quoted("%s one", types[index]));
    }
    assert_has(markdown_of("a.docx"), "Figure 10: C");
    assert_int_equal(occurrences(read_part("a.docx", "word/document.xml"), "</wpg:wgp>"), COUNT(types));
    assert_json(call("office_check", "{'path':'a.docx'}"), "findings", "[]");
}

TEST(a_connector_goes_round_what_is_in_its_way) {
    deck("{'layout':'blank'}");
    edit("a.pptx", BOX("A", 100, 200) BOX("B", 300, 200)
                       BOX("C", 500, 200) "{'op':'add_connector','slide':1,'from':'A','to':'C'}");
    assert_has(read_part("a.pptx", SLIDE_1), "bentConnector3");
    assert_string_equal(faults(), "");
    edit("a.pptx", "{'op':'add_connector','slide':1,'from':'A','to':'C','type':'straight'}");
    assert_has(faults(), "line_through_shape");
}

TEST(elbows_enter_a_row_from_above) {
    deck("{'layout':'blank'}");
    edit("a.pptx", BOX("H", 400, 100) BOX("A", 20, 200)
                       BOX("B", 250, 200) "{'op':'add_connector','slide':1,'from':'H','to':'A','type':'elbow'}");
    assert_has(read_part("a.pptx", SLIDE_1), "<a:stCxn id=\"3\" idx=\"2\"/><a:endCxn id=\"4\" idx=\"0\"/>");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'H','x':700}");
    assert_string_equal(faults(), "");
}

#define WINTER "{'op':'add_diagram','slide':1,'type':'gantt','periods':['11','12','1','2'],'items':[%s]}"

TEST(a_number_is_not_taken_for_another_period_than_it_names) {
    deck("{'layout':'blank'}");
    fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[%s]}",
          text_format(fixture.ctx, WINTER, "{'text':'A','start':1,'end':2}"));
    edit("a.pptx", WINTER, "{'text':'A','start':'1','end':'2'},{'text':'B','start':11,'end':12}");
}

static void assert_read_in_order(const char *words) {
    const char *rest = markdown_of("a.pptx");
    for (Slice all = slice_of(words), word; slice_split(&word, &all, ' ');) {
        assert_has(rest, slice_copy(fixture.ctx, word));
        rest = strstr(rest, slice_copy(fixture.ctx, word));
    }
}

TEST(what_belongs_together_is_read_together) {
    deck("{'diagram':{'type':'timeline','items':[{'date':'Jan','text':'Start'},{'text':'Pilot'},"
         "{'date':'Jun','text':'Launch'},{'date':'Sep','text':'Review'}]}}");
    assert_read_in_order("Jan Start Pilot Jun Launch Sep Review");
    deck("{'diagram':{'type':'process','items':['Assess',{'text':'Select','items':['Audit']},'Sign']}}");
    assert_read_in_order("Assess Select Audit Sign");
    deck("{'takeaway':'Decide','columns':[{'heading':'Build','bullets':['Slow']},"
         "{'heading':'Share','table':[['Stake'],[60]]},{'heading':'Buy','bullets':['Dear']}]}");
    assert_read_in_order("Build Slow Share Stake Buy Dear Decide");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(what_belongs_together_is_read_together),
                                       CASE(a_number_is_not_taken_for_another_period_than_it_names),
                                       CASE(any_diagram_is_whole_and_sound_or_is_refused),
                                       CASE(siblings_share_one_size_and_lines_are_glued),
                                       CASE(a_gantt_puts_bars_under_their_months),
                                       CASE(what_cannot_be_drawn_is_refused_with_its_cause),
                                       CASE(add_diagram_keeps_to_its_box),
                                       CASE(a_document_takes_every_type),
                                       CASE(a_connector_goes_round_what_is_in_its_way),
                                       CASE(elbows_enter_a_row_from_above)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
