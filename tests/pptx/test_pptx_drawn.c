/* Slides as people draw them: turned and mirrored groups, lines routed by hand, equations, East Asian text. */
#include "pptx/deck_support.h"

#include <math.h>

#define MATH "<a14:m><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath></a14:m>"

/* Lengths are in points. */
static const char *frame(const char *attributes, int x, int y, int width, int height) {
    return text_format(fixture.ctx, "<a:xfrm %s><a:off x='%d' y='%d'/><a:ext cx='%d' cy='%d'/></a:xfrm>", attributes,
                       x * 12700, y * 12700, width * 12700, height * 12700);
}

static const char *with_text(int id, const char *name, const char *place, const char *body) {
    return text_format(fixture.ctx,
                       "<p:sp><p:nvSpPr><p:cNvPr id='%d' name='%s'/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr>%s"
                       "<a:prstGeom prst='rect'/></p:spPr><p:txBody>%s</p:txBody></p:sp>",
                       id, name, place, body);
}

static const char *box(int id, const char *name, const char *place) {
    return with_text(id, name, place, "<a:bodyPr/><a:p/>");
}

static const char *both(const char *first, const char *second) {
    return text_format(fixture.ctx, "%s%s", first, second);
}

/* At 100,100 and 200 by 100, with members that count from 0,0 to 100,100. */
static const char *group(const char *attributes, const char *members) {
    return text_format(fixture.ctx,
                       "<p:grpSp><p:nvGrpSpPr><p:cNvPr id='9' name='G'/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>"
                       "<p:grpSpPr><a:xfrm %s><a:off x='1270000' y='1270000'/><a:ext cx='2540000' cy='1270000'/>"
                       "<a:chOff x='0' y='0'/><a:chExt cx='1270000' cy='1270000'/></a:xfrm></p:grpSpPr>%s</p:grpSp>",
                       attributes, members);
}

static const char *twice(const char *first, const char *second) {
    return text_format(fixture.ctx,
                       "<mc:AlternateContent><mc:Choice Requires='a14'>%s</mc:Choice><mc:Fallback>%s</mc:Fallback>"
                       "</mc:AlternateContent>",
                       first, second);
}

static const char *slide(void) {
    return read_part("a.pptx", SLIDE_1);
}

static Json *found_in(const Json *shapes, const char *name) {
    EACH_JSON (shape, shapes) {
        Json *found = text_equal(json_string(shape, "name", NULL), name) ? shape : NULL;
        if (found || (found = found_in(json_get(shape, "shapes"), name)))
            return found;
    }
    return NULL;
}

static double figure(const char *name, const char *key) {
    return json_number(found_in(at(content_of("a.pptx"), "slides/0/shapes"), name), key, -1);
}

static void assert_box(const char *name, double x, double y, double width, double height) {
    assert_float_equal(figure(name, "x"), x, 0.2);
    assert_float_equal(figure(name, "y"), y, 0.2);
    assert_float_equal(figure(name, "width"), width, 0.2);
    assert_float_equal(figure(name, "height"), height, 0.2);
}

static void make_group(const char *attributes) {
    make_deck("a.pptx",
              group(attributes, both(box(2, "A", frame("", 0, 0, 20, 20)), box(3, "B", frame("", 80, 80, 20, 20)))));
}

TEST(a_member_of_a_mirrored_group_moves_alone) {
    make_group("flipH='1'");
    assert_box("A", 260, 100, 40, 20);
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'A','x':400}");
    assert_box("A", 400, 100, 40, 20);
    assert_box("B", 100, 180, 40, 20);
    assert_box("G", 100, 100, 340, 100);
    edit("a.pptx", "{'op':'delete_shape','slide':1,'shape':'A'}");
    assert_box("G", 100, 180, 40, 20);
}

TEST(a_turned_group_is_dissolved_in_place) {
    make_group("rot='5400000'");
    assert_box("A", 220, 60, 40, 20);
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'B','y':300},{'op':'ungroup_shapes','slide':1,'shape':'G'}");
    assert_box("A", 220, 60, 40, 20);
    assert_box("B", 140, 300, 40, 20);
    assert_float_equal(figure("A", "rotation"), 90, 0.01);
}

TEST(a_member_on_its_side_is_scaled_along_the_group) {
    make_deck("a.pptx", group("", box(2, "A", frame("rot='5400000'", 30, 45, 40, 10))));
    edit("a.pptx", "{'op':'ungroup_shapes','slide':1,'shape':'G'}");
    assert_box("A", 180, 140, 40, 20);
}

TEST(turned_shapes_align_by_what_is_seen_and_keep_their_order) {
    make_deck("a.pptx",
              both(box(4, "C", frame("", 0, 0, 9, 9)), both(box(2, "A", frame("", 50, 50, 40, 40)),
                                                            box(3, "B", frame("rot='5400000'", 200, 200, 100, 20)))));
    edit("a.pptx", "{'op':'arrange_shapes','slide':1,'shapes':['A','B'],'align':'left','order':'back'}");
    assert_box("B", 10, 200, 100, 20);
    const char *xml = slide();
    assert_true(strstr(xml, "\"A\"") < strstr(xml, "\"B\"") && strstr(xml, "\"B\"") < strstr(xml, "\"C\""));
}

static void make_joined(void) {
    make_deck("a.pptx",
              text_format(fixture.ctx,
                          "%s%s<p:cxnSp><p:nvCxnSpPr><p:cNvPr id='4' name='L'/><p:cNvCxnSpPr><a:stCxn id='2' idx='3'/>"
                          "<a:endCxn id='3' idx='1'/></p:cNvCxnSpPr><p:nvPr/></p:nvCxnSpPr><p:spPr>%s<a:prstGeom "
                          "prst='bentConnector3'><a:avLst><a:gd name='adj1' fmla='val 12345'/></a:avLst></a:prstGeom>"
                          "</p:spPr></p:cxnSp>",
                          box(2, "A", frame("", 100, 100, 40, 40)), box(3, "B", frame("", 300, 200, 40, 40)),
                          frame("", 140, 120, 160, 100)));
}

TEST(a_line_keeps_its_course_when_all_move_alike) {
    make_joined();
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'A','y':150},{'op':'set_shape','slide':1,'shape':'L','y':170},"
                   "{'op':'set_shape','slide':1,'shape':'B','y':250}");
    assert_box("L", 140, 170, 160, 100);
    assert_has(slide(), "val 12345");
    assert_float_equal(figure("L", "from"), 2, 0);
    assert_float_equal(figure("L", "to"), 3, 0);
}

TEST(a_line_lets_go_only_when_it_is_moved_alone) {
    make_joined();
    edit("a.pptx", "{'op':'arrange_shapes','slide':1,'shapes':['A','B','L'],'align':'top'}");
    assert_box("L", 140, 120, 160, 0);
    assert_has(slide(), "stCxn");
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'L','y':400}");
    assert_lacks(slide(), "stCxn");
}

TEST(a_label_ends_with_its_words) {
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'name':'A','text':'One','x':100,'y':100}");
    double width = figure("A", "width");
    assert_true(width < 60);
    edit("a.pptx", "{'op':'replace_text','find':'One','with':'One and another'}");
    assert_true(figure("A", "width") > 2 * width);
    assert_float_equal(figure("A", "x"), 100, 0.1);
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'A','text':'%s'}", repeated("word ", 50));
    assert_float_equal(figure("A", "width"), 860, 0.1);
    assert_true(figure("A", "height") > 50);
}

TEST(text_that_ran_over_before_is_not_shrunk) {
    make_deck("a.pptx", with_text(2, "A", frame("", 9, 9, 90, 9), "<a:bodyPr/><a:p><a:r><a:t>one</a:t></a:r></a:p>"));
    assert_string_equal(warnings_of(edit("a.pptx", "{'op':'set_text','slide':1,'shape':2,'text':'two'}")), "");
    assert_lacks(slide(), "fontScale");
}

static const char *formula(bool is_picture) {
    return with_text(2, "E", frame("", 0, 0, 100, 50),
                     is_picture ? "<a:bodyPr/><a:p><a:r><a:t>picture</a:t></a:r></a:p>"
                                : "<a:bodyPr/><a:p><a:r><a:t>Acme </a:t></a:r>" MATH "</a:p>");
}

TEST(the_twin_of_an_equation_shows_no_old_words) {
    static const char *const ops[] = {"{'op':'replace_text','find':'Acme','with':'Zed'}",
                                      "{'op':'redact','find':['Acme'],'with':'Zed'}",
                                      "{'op':'set_text','slide':1,'shape':2,'markdown':'Zed $x$'}"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        make_deck("a.pptx", twice(formula(false), formula(true)));
        edit("a.pptx", "%s", ops[index]);
        assert_lacks(slide(), "picture");
        assert_int_equal(occurrences(slide(), "Zed"), 2);
        assert_int_equal(occurrences(slide(), "<m:oMath"), 1);
    }
}

TEST(a_group_with_an_equation_moves_in_both_forms) {
    const char *other = box(3, "B", frame("", 80, 80, 20, 20));
    make_deck("a.pptx", twice(group("", both(formula(false), other)), group("", both(formula(true), other))));
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':'E','y':50,'color':'#123456'},"
                   "{'op':'ungroup_shapes','slide':1,'shape':'G'}");
    assert_int_equal(occurrences(slide(), "y=\"635000\"/><a:ext"), 2);
    assert_has(slide(), "picture");
    assert_has(slide(), "123456\"/></a:solidFill></a:rPr><m:t>");
    assert_box("B", 260, 180, 40, 20);
}

TEST(a_body_with_an_equation_follows_a_new_layout) {
    const char *body = "<p:sp><p:nvSpPr><p:cNvPr id='2' name='E'/><p:cNvSpPr/><p:nvPr><p:ph idx='77'/></p:nvPr>"
                       "</p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/><a:p>%s</a:p></p:txBody></p:sp>";
    make_deck("a.pptx", twice(text_format(fixture.ctx, body, MATH), text_format(fixture.ctx, body, "")));
    edit("a.pptx", "{'op':'set_slide','slide':1,'layout':'Two Content'}");
    assert_lacks(slide(), "\"77\"");
    assert_has(slide(), "<m:oMath");
}

TEST(a_font_reaches_the_letters_that_it_is_for) {
    make_deck("a.pptx", with_text(2, "A", frame("", 9, 9, 90, 90), "<a:bodyPr/><a:p><a:r><a:t>設計</a:t></a:r></a:p>"));
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':2,'font':'Meiryo'},{'op':'set_theme','body_font':'游ゴシック'},"
                   "{'op':'set_shape','slide':1,'shape':2,'font':'Arial'}");
    assert_has(slide(), "<a:latin typeface=\"Arial\"/><a:ea typeface=\"Meiryo\"/>");
    assert_has(read_part("a.pptx", "ppt/theme/theme1.xml"), "<a:ea typeface=\"游ゴシック\"");
}

static void assert_refused(const char *op, const char *cause) {
    assert_has(text_at(fails("invalid_argument", "office_edit", "{'path':'a.pptx','ops':[%s]}", op), "error/message"),
               cause);
}

TEST(what_would_miss_is_refused) {
    deck("{'chart':{'categories':['a'],'series':[{'name':'s','values':[1]}]}}");
    edit("a.pptx", "{'op':'add_chart','slide':1,'name':'C','categories':['a'],'series':[{'name':'s','values':[1]}]}");
    assert_refused("{'op':'set_shape','slide':1,'shape':'C','bold':true}", "no effect");
    assert_refused("{'op':'set_shape','slide':1,'shape':'C','rotation':30}", "does not turn");
    make_deck("a.pptx", both(box(2, "A", frame("", 0, 0, 9, 9)), box(2, "B", frame("", 9, 9, 9, 9))));
    assert_refused("{'op':'delete_shape','slide':1,'shape':2}", "several shapes");
}

TEST(a_slide_moved_to_the_front_of_its_section_stays_in_it) {
    deck("{'title':'a','section':'One'},{'title':'b','section':'Two'},{'title':'c'}");
    edit("a.pptx", "{'op':'move_slide','slide':3,'to':2}");
    assert_json(content_of("a.pptx"), "slides/1/section", "'Two'");
}

TEST(a_merge_does_not_swallow_cells_that_were_empty) {
    deck("{'table':[['h','i'],['a','1'],['','2'],['','3']]}");
    edit("a.pptx", "{'op':'set_table','slide':1,'merge':['A2:A3']}");
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[['h','i'],['a','4'],['','5'],['','6']]}");
    assert_has(slide(), "rowSpan=\"2\"");
}

TEST(a_template_teaches_what_its_slides_were_given) {
    const char *own = "{'title':'T','bullets':['b'],'background':'#101010'}";
    call("office_generate", "{'path':'t.pptx','slides':[%s,%s,%s]}", own, own, own);
    for (int number = 1; number <= 3; number++)
        edit("t.pptx", "{'op':'set_shape','slide':%d,'shape':'title','color':'#FFEE00','align':'right'}", number);
    deck("{'title':'Mine','chart':{'categories':['a'],'series':[{'name':'s','values':[1]}]}}");
    edit("a.pptx", "{'op':'apply_template','path':'t.pptx'}");
    assert_has(slide(), "101010");
    assert_has(slide(), "FFEE00");
    assert_has(slide(), "algn=\"r\"");
    assert_lacks(json_print(fixture.ctx, call("office_check", "{'path':'a.pptx'}")), "unreadable_labels");
}

TEST(type_grows_back_when_fill_removes_lines) {
    deck(text_format(fixture.ctx, "{'title':'T','continue':false,'bullets':['a','{{#more}}',%s'{{/more}}']}",
                     repeated("'line',", 15)));
    assert_has(slide(), "sz=\"1400\"");
    edit("a.pptx", "{'op':'fill','values':{'more':false}}");
    assert_lacks(slide(), "sz=\"1400\"");
}

TEST(words_stay_legible_on_a_picture_and_keep_their_emphasis) {
    write_png("p.png", 20, 20);
    call("office_generate", "{'path':'t.pptx','design':{'colors':{'background1':'#14202B','text1':'#F0F0F0'}},"
                            "'slides':[{'title':'T'}]}");
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_picture','slide':1,'path':'p.png','alt':'p','x':100,'y':100,'width':200},"
                   "{'op':'add_shape','slide':1,'text':'label','color':'#010203','x':120,'y':120},"
                   "{'op':'add_shape','slide':1,'text':'bad','color':'#C00000','x':420,'y':120},"
                   "{'op':'add_shape','slide':1,'text':'good','color':'#00B050','x':420,'y':220},"
                   "{'op':'apply_template','path':'t.pptx'}");
    assert_has(slide(), "010203");
    assert_has(slide(), "D96666");
}

static const char *embedded(int id) {
    return text_format(fixture.ctx,
                       "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id='%d' name='O'/><p:cNvGraphicFramePr/><p:nvPr/>"
                       "</p:nvGraphicFramePr><p:xfrm/><a:graphic><a:graphicData uri='o'><p:oleObj spid='s%d'><p:embed/>"
                       "</p:oleObj></a:graphicData></a:graphic></p:graphicFrame>",
                       id, id);
}

TEST(an_embedded_object_takes_its_legacy_picture_along) {
    make_deck("a.pptx", both(embedded(2), embedded(3)));
    add_part("a.pptx", SLIDE_1, "rId9", "vmlDrawing", "ppt/drawings/v.xml",
             "<v:group><v:shape id='s2'/><v:shape id='s3'/></v:group>");
    edit("a.pptx", "{'op':'delete_shape','slide':1,'shape':2}");
    assert_lacks(read_part("a.pptx", "ppt/drawings/v.xml"), "\"s2\"");
    assert_has(read_part("a.pptx", "ppt/drawings/v.xml"), "\"s3\"");
    edit("a.pptx", "{'op':'delete_shape','slide':1,'shape':3}");
    assert_lacks(read_part("a.pptx", "ppt/slides/_rels/slide1.xml.rels"), "vmlDrawing");
}

TEST(a_cell_stays_legible_on_the_fill_of_its_style) {
    call("office_generate", "{'path':'t.pptx','design':{'colors':{'background1':'#14202B','text1':'#F0F0F0'}},"
                            "'slides':[{'title':'T'}]}");
    make_deck("a.pptx", "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id='2' name='T'/><p:cNvGraphicFramePr/><p:nvPr/>"
                        "</p:nvGraphicFramePr><p:xfrm><a:off x='0' y='0'/><a:ext cx='990000' cy='990000'/></p:xfrm>"
                        "<a:graphic><a:graphicData uri='t'><a:tbl><a:tblPr><a:tableStyleId>S</a:tableStyleId></a:tblPr>"
                        "<a:tblGrid><a:gridCol w='990000'/></a:tblGrid><a:tr h='990000'><a:tc><a:txBody><a:bodyPr/>"
                        "<a:p><a:r><a:t>x</a:t></a:r></a:p></a:txBody></a:tc></a:tr></a:tbl></a:graphicData>"
                        "</a:graphic></p:graphicFrame>");
    add_part("a.pptx", "ppt/presentation.xml", "rId99", "tableStyles", "ppt/styles.xml",
             "<a:tblStyleLst def='S'>"
             "<a:tblStyle styleId='S' styleName='S'><a:wholeTbl><a:tcTxStyle><a:schemeClr val='dk1'/></a:tcTxStyle>"
             "<a:tcStyle><a:fill><a:solidFill><a:schemeClr val='accent1'><a:tint val='20000'/></a:schemeClr>"
             "</a:solidFill></a:fill></a:tcStyle></a:wholeTbl></a:tblStyle></a:tblStyleLst>");
    edit("a.pptx", "{'op':'apply_template','path':'t.pptx'}");
    assert_has(strstr(slide(), "<a:tc>"), "<a:schemeClr val=\"bg1\"/>");
}

TEST(a_rewritten_equation_keeps_its_size_and_colour) {
    const char *body = "<a:bodyPr/><a:p><a14:m><m:oMath><m:r><a:rPr sz='1100'><a:solidFill><a:srgbClr val='123456'/>"
                       "</a:solidFill></a:rPr><m:t>x</m:t></m:r></m:oMath></a14:m></a:p>";
    make_deck("a.pptx",
              twice(with_text(2, "E", frame("", 9, 9, 200, 200), body), box(2, "E", frame("", 9, 9, 200, 200))));
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':2,'markdown':'$y_0$'}");
    assert_lacks(slide(), "w:rPr");
    assert_has(slide(), "<m:ctrlPr><a:rPr sz=\"1100\">");
    assert_has(slide(), "123456\"/></a:solidFill><a:latin typeface=\"Cambria Math\"/></a:rPr><m:t>y");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_rewritten_equation_keeps_its_size_and_colour),
                                       CASE(a_cell_stays_legible_on_the_fill_of_its_style),
                                       CASE(words_stay_legible_on_a_picture_and_keep_their_emphasis),
                                       CASE(an_embedded_object_takes_its_legacy_picture_along),
                                       CASE(a_member_of_a_mirrored_group_moves_alone),
                                       CASE(a_turned_group_is_dissolved_in_place),
                                       CASE(a_member_on_its_side_is_scaled_along_the_group),
                                       CASE(turned_shapes_align_by_what_is_seen_and_keep_their_order),
                                       CASE(a_line_keeps_its_course_when_all_move_alike),
                                       CASE(a_line_lets_go_only_when_it_is_moved_alone),
                                       CASE(a_label_ends_with_its_words),
                                       CASE(text_that_ran_over_before_is_not_shrunk),
                                       CASE(the_twin_of_an_equation_shows_no_old_words),
                                       CASE(a_group_with_an_equation_moves_in_both_forms),
                                       CASE(a_body_with_an_equation_follows_a_new_layout),
                                       CASE(a_font_reaches_the_letters_that_it_is_for),
                                       CASE(what_would_miss_is_refused),
                                       CASE(a_slide_moved_to_the_front_of_its_section_stays_in_it),
                                       CASE(a_merge_does_not_swallow_cells_that_were_empty),
                                       CASE(a_template_teaches_what_its_slides_were_given),
                                       CASE(type_grows_back_when_fill_removes_lines)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
