/* The workbook's readers, and its operations on what they read. */
#include "fuzz/fuzz.h"

static void prepare(void) {
    static const char *const readings[] = {"office_parse {'path':'input.xlsx'}",
                                           "office_parse {'path':'input.xlsx','view':'json','formats':true}",
                                           "office_parse {'path':'input.xlsx','view':'outline'}",
                                           "office_parse {'path':'input.xlsx','view':'csv','sheet':'Plan'}",
                                           "office_parse {'path':'input.xlsx','sheet':'Plan','trace':'D3'}",
                                           "office_parse {'path':'input.xlsx','find':'o'}",
                                           "office_query {'path':'input.xlsx'}",
                                           "office_query {'path':'input.xlsx','sql':'select * from Sales'}",
                                           "office_check {'path':'input.xlsx'}",
                                           "office_diff {'before':'sample.xlsx','after':'input.xlsx'}",
                                           NULL};
    parts_prepare("xlsx", readings);
}

const Target target = {prepare, parts_run, parts_mutate};
