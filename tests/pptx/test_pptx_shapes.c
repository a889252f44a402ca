/* Shapes, pictures and tables on a slide. */
#include "pptx/deck_support.h"

#define BOX(name, x, y) \
    "{'op':'add_shape','slide':1,'type':'rectangle','name':'" name "','x':" x ",'y':" y ",'width':100,'height':50}"
#define EFFECT(id)                                                                    \
    "<p:par><p:cTn><p:childTnLst><p:set><p:cBhvr><p:cTn/><p:tgtEl><p:spTgt spid='" id \
    "'/></p:tgtEl></p:cBhvr></p:set></p:childTnLst></p:cTn></p:par>"

TEST(lengths_take_units) {
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_shape','slide':1,'name':'A','x':'2.54cm','y':'50%%','width':'2in','height':'96px'}");
    assert_has(json_print(fixture.ctx, shape_named(1, "A")), "'x':72,'y':270,'width':144,'height':72");
    fails("invalid_argument", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_shape','slide':1,'shape':'A','x':'2 miles'}]}");
    fails("invalid_argument", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_shape','slide':1,'shape':'A','fill':'accent9'}]}");
    assert_has(text_at(fails("not_found", "office_edit",
                             "{'path':'a.pptx','ops':[{'op':'delete_shape','slide':1,'shape':'B'}]}"),
                       "error/hint"),
               "(A)");
}

TEST(new_text_keeps_the_look_of_the_old) {
    deck("{'bullets':[{'text':'**A** long line','color':'accent2'}]}");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','text':'x\\ny'}");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "accent2"), 2);
    assert_lacks(read_part("a.pptx", SLIDE_1), "b='1'");
}

TEST(a_connector_follows_its_shapes) {
    deck("{'layout':'blank'}");
    edit("a.pptx",
         BOX("A", "0", "0") "," BOX("B", "200", "0") ",{'op':'add_connector','slide':1,'from':'A','to':'B','name':'C'},"
                                                     "{'op':'set_shape','slide':1,'shape':'B','x':300,'y':40}");
    assert_has(json_print(fixture.ctx, shape_named(1, "C")), "'x':100,'y':25,'width':200,'height':40");
    edit("a.pptx", "{'op':'delete_shape','slide':1,'shape':'B','keep_connectors':true}");
    assert_has(read_part("a.pptx", SLIDE_1), "stCxn");
    assert_lacks(read_part("a.pptx", SLIDE_1), "endCxn");
}

TEST(members_are_placed_in_slide_coordinates_through_a_scaled_group) {
    deck("{'layout':'blank'}");
    edit("a.pptx",
         BOX("A", "0", "0") "," BOX(
             "B", "100", "50") ",{'op':'group_shapes','slide':1,'shapes':['A','B'],'name':'G'},{'op':'set_shape','"
                               "slide':1,'shape':'G','width':400},{'op':'set_shape','slide':1,'shape':'B','x':300}");
    assert_json(shape_named(1, "G"), "width", "500");
    edit("a.pptx", "{'op':'ungroup_shapes','slide':1,'shape':'G'}");
    assert_has(json_print(fixture.ctx, shape_named(1, "B")), "'x':300,'y':50,'width':200");
}

TEST(shapes_are_aligned_distributed_and_ordered) {
    deck("{'layout':'blank'}");
    edit("a.pptx",
         BOX("A", "0", "10") "," BOX("B", "110", "70") "," BOX(
             "C", "400", "30") ",{'op':'arrange_shapes','slide':1,'shapes':['A','B','C'],'align':'top','distribute':'"
                               "horizontal'},{'op':'arrange_shapes','slide':1,'shapes':'A','order':'front'}");
    assert_has(json_print(fixture.ctx, shape_named(1, "B")), "'x':200,'y':10");
    assert_has(strstr(read_part("a.pptx", SLIDE_1), "name=\"C\""), "name='A'");
}

TEST(a_deleted_shape_takes_only_its_own_animation) {
    deck("{'title':'a','text':'b'}");
    patch_part("a.pptx", SLIDE_1, "</p:sld>",
               "<p:timing><p:tnLst><p:par><p:cTn><p:childTnLst>" EFFECT("2")
                   EFFECT("3") "</p:childTnLst></p:cTn></p:par></p:tnLst></p:timing></p:sld>");
    edit("a.pptx", "{'op':'delete_shape','slide':1,'shape':2}");
    assert_lacks(read_part("a.pptx", SLIDE_1), "spid='2'");
    assert_has(read_part("a.pptx", SLIDE_1), "spid='3'");
    edit("a.pptx", "{'op':'delete_shape','slide':1,'shape':3}");
    assert_lacks(read_part("a.pptx", SLIDE_1), "timing");
}

TEST(pictures_are_fitted_or_cropped_but_never_distorted) {
    write_png("wide.png", 40, 20);
    write_png("tall.png", 20, 40);
    deck("{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_picture','slide':1,'path':'wide.png','name':'P','x':0,'y':0,'width':200}");
    assert_json(shape_named(1, "P"), "height", "100");
    edit("a.pptx", "{'op':'replace_picture','slide':1,'path':'tall.png','fit':'cover'}");
    assert_has(read_part("a.pptx", SLIDE_1), "<a:srcRect t='37500' b='37500'/>");
    assert_int_equal(occurrences(read_part("a.pptx", "ppt/slides/_rels/slide1.xml.rels"), "media/"), 1);
    edit("a.pptx", "{'op':'replace_picture','slide':1,'path':'tall.png'}");
    assert_has(json_print(fixture.ctx, shape_named(1, "P")), "'x':75,'y':0,'width':50,'height':100");
}

TEST(merges_stretch_and_shrink_with_rows_and_columns) {
    deck("{'table':[['a','b'],['c','d'],['','e']]}");
    edit("a.pptx", "{'op':'set_table','slide':1,'merge':['A2:A3']},{'op':'set_table','slide':1,'insert_rows':{'at':3},'"
                   "insert_columns':{},'cells':{'C1':'f'}}");
    assert_has(markdown_of("a.pptx"), "|c|d||\n|^|||\n|^|e||\n");
    edit("a.pptx", "{'op':'set_table','slide':1,'delete_rows':{'at':2},'delete_columns':{'at':3}}");
    assert_has(markdown_of("a.pptx"), "|c||\n|^|e|\n");
    assert_has(read_part("a.pptx", SLIDE_1), "rowSpan='2'");
    fails("invalid_argument", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_table','slide':1,'cells':{'A3':'x'}}]}");
    fails("not_found", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_table','slide':1,'cells':{'Z9':'x'}}]}");
    edit("a.pptx", "{'op':'set_table','slide':1,'unmerge':['A2'],'rows':[['x'],[1]]}");
    assert_has(markdown_of("a.pptx"), "|1|\n");
    assert_json(shape_named(1, "Table 2"), "width", "864");
}

TEST(a_figure_with_no_size_grows_to_hold_its_text) {
    deck("{'layout':'title_only','title':'Flow'}");
    Json *result = edit(
        "a.pptx",
        "{'op':'add_shape','slide':1,'type':'diamond','name':'Ask','text':'Approved by the owner?','x':300,'y':200}");
    assert_string_equal(warnings_of(result), "");
    Json *shape = shape_named(1, "Ask");
    assert_true(json_number(shape, "height", 0) > 72);
    assert_int_equal((int)(json_number(shape, "y", 0) + json_number(shape, "height", 0) / 2 + 0.5), 236);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(lengths_take_units),
                                       CASE(new_text_keeps_the_look_of_the_old),
                                       CASE(a_connector_follows_its_shapes),
                                       CASE(members_are_placed_in_slide_coordinates_through_a_scaled_group),
                                       CASE(shapes_are_aligned_distributed_and_ordered),
                                       CASE(a_deleted_shape_takes_only_its_own_animation),
                                       CASE(pictures_are_fitted_or_cropped_but_never_distorted),
                                       CASE(merges_stretch_and_shrink_with_rows_and_columns),
                                       CASE(a_figure_with_no_size_grows_to_hold_its_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
