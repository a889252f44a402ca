/* Excel's language. The values follow Microsoft's descriptions; none was recorded from Excel. */
#include "support/formulas.h"

#define SALES                                                                                                         \
    "'A1':'North','B1':10,'C1':true,'A2':'South','B2':20,'C2':false,'A3':'north','B3':30,'C3':true,"                  \
    "'A4':'West','B4':40,'C4':true,'D1':'4000','D2':4000,'D3':{'formula':'\\'\\''},'E1':'a','E2':'b','E3':'b','E4':'" \
    "a'"

TEST(operators_convert_and_compare_as_excel_does) {
    static const Expected table[] = {
        {"-2^2", "4"},
        {"2^3^2", "64"},
        {"2^-1", "0.5"},
        {"1+2*3&4", "'74'"},
        {"50%^2", "0.25"},
        {"(-8)^(1/3)", "-2"},
        {"0^0", "'#NUM!'"},
        {"1E308*10", "'#NUM!'"},
        {"'3'+C1", "4"},
        {"'x'+1", "'#VALUE!'"},
        {"D3+1", "'#VALUE!'"},
        {"'$1,200.50'+'(3)'+'5%'", "1197.55"},
        {"'1 1/2'*2", "3"},
        {"'2-Jan-2020'-'1/1/2020 6:00 PM'", "0.25"},
        {"'1,2'+0", "'#VALUE!'"},
        {"C1&Z9&1/3", "'TRUE0.333333333333333'"},
        {"1E+20&' '&1E-9&' '&123456789012345678", "'1E+20 0.000000001 123456789012345000'"},
        {"0.1+0.2=0.3", "true"},
        {"1.1-1-0.1", "0"},
        {"(1.1-1-0.1)>0", "true"},
        {"C1=1", "false"},
        {"A1=A3", "true"},
        {"AND(9<'1','z'<FALSE,Z9=0,Z9='',Z9=FALSE,'é'<'f')", "true"},
        {"1/0&NA()", "'#DIV/0!'"},
        {"{1,2}+{10;20}", "[[11,12],[21,22]]"},
        {"{1,2,3}+{1,2}", "[[2,4,'#N/A']]"},
    };
    assert_formulas(SALES, NULL, table);
}

TEST(references_are_values) {
    static const Expected table[] = {
        {"SUM(Data:Two!B1)", "15"},
        {"SUM(B1:B4 A2:C3)", "50"},
        {"SUM((B1,B3:B4))", "80"},
        {"B1 C2", "'#NULL!'"},
        {"SUM(B2:INDEX(B:B,4))", "90"},
        {"SUM(IF(C1,B1:B2,B3))", "30"},
        {"SUM(XLOOKUP('South',A1:A4,B1:B4):B4)", "90"},
        {"SUM(Sold)/Top", "2.5"},
        {"SUM(T[v])&ROWS(T[#All])&T[[#Headers],[k]]", "'73k'"},
        {"SUMPRODUCT((A:A='north')*1)", "2"},
        {"SUMPRODUCT(--(A:A=''))", "1048572"},
        {"ROWS(A:A)+COLUMNS(1:1)", "1064960"},
        {"SUM(OFFSET(B4,0,0,-2))", "70"},
        {"SUM(SUBTOTAL(9,OFFSET(B1,{0;1},0,2)))", "80"},
        {"SUM(SUMIF(INDIRECT({'Data','Two'}&'!B1:B4'),'>0'))", "105"},
        {"INDIRECT('R2C2',FALSE)+SUM(INDIRECT('Sold'))+SUM(INDIRECT('T[v]'))", "127"},
        {"INDIRECT('1+1')", "'#REF!'"},
        {"INDEX(A1:B4,2,0)", "[['South',20]]"},
        {"INDEX((B1:B2,B3:B4),2,1,2)", "40"},
        {"ADDRESS(2,28,2,TRUE,'My sheet')", "'`My sheet`!AB$2'"},
        {"ROWS(TRIMRANGE(B:B))&AREAS((A1,B2))&SHEET(Two!A1)&SHEETS()", "'4222'"},
        {"FORMULATEXT(D3)&ISFORMULA(B1)&CELL('address',B2)&CELL('type',A1)", "'=\\'\\'FALSE$B$2l'"},
        {"VSTACK(Data:Two!B1)", "[[10],[5]]"},
    };
    assert_formulas(SALES,
                    "{'op':'add_sheet','name':'Two'},{'op':'set_cells','sheet':'Two','cells':{'B1':5,'F1':'k','G1':'v',"
                    "'F2':'x','G2':3,'F3':'y','G3':4}},"
                    "{'op':'add_table','sheet':'Two','range':'F1:G3','name':'T'},{'op':'set_name','name':'Sold','"
                    "refers_to':'Data!B1:B4'},"
                    "{'op':'set_name','name':'Top','refers_to':'MAX(Sold)'}",
                    table);
}

TEST(logic_and_aggregates_take_each_kind_as_excel_does) {
    static const Expected table[] = {
        {"IF(C2,1)", "false"},
        {"IF(TRUE,,1)", "0"},
        {"IF('x',1,2)", "'#VALUE!'"},
        {"IF(B1:B2>10,'big',B1:B2)", "[[10],['big']]"},
        {"IFS(B1>20,1,B1>5,2)", "2"},
        {"SWITCH(A3,'South',1,'NORTH',2,3)", "2"},
        {"CHOOSE({1,2},B1:B2,A1:A2)", "[[10,'North'],[20,'South']]"},
        {"IFERROR(1/{0,2},-1)", "[[-1,0.5]]"},
        {"AND(A1:A4)", "'#VALUE!'"},
        {"XOR(C1:C4)", "true"},
        {"SUM(B1:D4)", "4100"},
        {"SUM('7',TRUE,{1,'2',TRUE})", "9"},
        {"COUNT(A1:D4,'1','x',1/0)", "6"},
        {"COUNTA(A1:D4)", "15"},
        {"AVERAGE(A1:A4)", "'#DIV/0!'"},
        {"MAX(A1:A4)+MIN(B1:B4)+PRODUCT(B1:C2)", "210"},
        {"SUMPRODUCT(B1:B4,C1:C4)", "0"},
        {"SUMPRODUCT(B1:B4,B1:B3)", "'#VALUE!'"},
        {"AGGREGATE(14,6,B1:B4/(A1:A4='North'),2)", "10"},
        {"COUNTIF(D1:D4,4000)&COUNTIF(D1:D4,'<>4000')&COUNTIF(D1:D4,'>1')", "'231'"},
        {"COUNTIF(D1:D4,'')&COUNTIF(D1:D4,'=')&COUNTIF(D1:D4,'<>')&COUNTBLANK(D:D)", "'2131048574'"},
        {"COUNTIF(A1:A4,'*TH')&COUNTIF(A1:A4,'>O')&COUNTIF(C1:C4,'true')&COUNTIF(C1:C4,1)", "'3230'"},
        {"SUMIF(A1:A4,'north',B1)", "40"},
        {"SUMIFS(B:B,A:A,{'North','West'},B:B,'>10')", "[[30,40]]"},
        {"AVERAGEIFS(B1:B4,C1:C4,FALSE)+MAXIFS(B1:B4,E1:E4,'b')+MINIFS(B1:B4,E1:E4,'c')", "50"},
        {"SUMIFS(B1:B4,A1:A3,'x')", "'#VALUE!'"},
    };
    assert_formulas(SALES, NULL, table);
}

TEST(lookups_find_what_excel_finds) {
    static const Expected table[] = {
        {"VLOOKUP('NORTH',A1:C4,2,FALSE)", "10"},
        {"VLOOKUP('s*',A1:C4,3,)", "false"},
        {"VLOOKUP(35,B1:C4,1)", "30"},
        {"VLOOKUP(5,B1:C4,1)", "'#N/A'"},
        {"VLOOKUP(10,B1:C4,3,0)", "'#REF!'"},
        {"VLOOKUP(4000,D1:E2,2,0)&VLOOKUP('4000',D1:E2,2,0)", "'ba'"},
        {"HLOOKUP(2,{1,2;'a','b'},2)", "'b'"},
        {"MATCH(2,{1,2,2,2,3})", "4"},
        {"MATCH(25,{40,30,20},-1)", "2"},
        {"MATCH(9E99,B:B)&MATCH('zzz',A:A)", "'44'"},
        {"LOOKUP(2,1/(A1:A4='North'),B1:B4)", "30"},
        {"LOOKUP(25,B1:C4)", "false"},
        {"XLOOKUP('north',A1:A4,B1:C4,,0,-1)", "[[30,true]]"},
        {"XLOOKUP(25,B1:B4,A1:A4,,1)&XLOOKUP(25,B1:B4,A1:A4,,-1,2)&XLOOKUP(1,B1:B4,A1:A4,'none')", "'northSouthnone'"},
        {"SUM(XLOOKUP({'West','South'},A1:A4,B1:B4))", "60"},
        {"XMATCH('^W',A1:A4,3)&XMATCH('?o*',A1:A4,2,-1)&XMATCH(20,{40,30,20},0,-2)", "'433'"},
    };
    assert_formulas(SALES, NULL, table);
}

TEST(text_is_cut_and_shown_as_excel_does) {
    static const Expected table[] = {
        {"LEN('a😀')&MID('héllo',2,3)&RIGHT('añb',2)&LEFT(12.5,3)", "'3éllñb12.'"},
        {"PROPER('o`neil 2nd-x')&UPPER('ßé')", "'O`Neil 2Nd-XßÉ'"},
        {"TRIM('  a   b ')&CLEAN('c'&CHAR(10))&REPT('-',2.9)", "'a bc--'"},
        {"SUBSTITUTE('aXbXc','X','_',2)&REPLACE('abc',2,1,'--')", "'aXb_ca--c'"},
        {"FIND('b','abAb',3)&SEARCH('A?','xxab')&SEARCH('~*','a*')", "'432'"},
        {"FIND('z','a')", "'#VALUE!'"},
        {"REPT('ab',20000)", "'#VALUE!'"},
        {"CHAR(128)&CODE('€')&UNICODE('€')&UNICHAR(233)", "'€1288364é'"},
        {"TEXTJOIN({',',';'},TRUE,A1:A2,D3:D4,1,TRUE)", "'North,South;1,TRUE'"},
        {"CONCAT(A1:B1,Z9)", "'North10'"},
        {"TEXTBEFORE('a-b-c','-',-1)&TEXTAFTER('a-b-c','-',2)&TEXTAFTER('aXb','x',1,1)&TEXTBEFORE('a','-',1,0,1)",
         "'a-bcba'"},
        {"TEXTAFTER('a','-')", "'#N/A'"},
        {"TEXTSPLIT('a,b;c',',',';')", "[['a','b'],['c','#N/A']]"},
        {"TEXT(1234.5,'#,##0.00_);(0)')&TEXT(0.256,'0%')&TEXT(45000.75,'ddd d mmm yyyy h:mm AM/PM')",
         "'1,234.50 26%Wed 15 Mar 2023 6:00 PM'"},
        {"TEXT('x','0')&TEXT('12','000')&TEXT(TRUE,'0')&TEXT(5.25,'??0.0?')", "'x012TRUE  5.25'"},
        {"TEXT('x','0;0;0;-')&TEXT('y',';;;')&TEXT('z','0;0;0;General')", "'-z'"},
        {"TEXT(-1,'yyyy')", "'#VALUE!'"},
        {"FIXED(1234.567,1)&FIXED(1234.5,-2,TRUE)&DOLLAR(-1234.567)", "'1,234.61200($1,234.57)'"},
        {"VALUE('1e3')+NUMBERVALUE('1.234,5',',','.')+NUMBERVALUE('50%')", "2235"},
        {"VALUE(TRUE)", "'#VALUE!'"},
        {"ARRAYTOTEXT({1,'a';TRUE,#N/A},1)", "'{1,\\'a\\';TRUE,#N/A}'"},
        {"ENCODEURL('a b&é')", "'a%20b%26%C3%A9'"},
        {"REGEXEXTRACT('a1 b22','([a-z])(\\d+)',2)", "[['a','1']]"},
        {"REGEXEXTRACT('a1 b22','\\d+',1)", "[['1','22']]"},
        {"REGEXREPLACE('a1 b22 c3','([a-z])(\\d+)','$2$1',-2)", "'a1 22b c3'"},
        {"REGEXREPLACE('ab','','-')", "'-a-b-'"},
        {"REGEXTEST('a','(')", "'#VALUE!'"},
    };
    assert_formulas(SALES, NULL, table);
}

TEST(arrays_are_reshaped_and_grouped) {
    static const Expected table[] = {
        {"FILTER(A1:B4,C1:C4*(B1:B4>10))", "[['north',30],['West',40]]"},
        {"FILTER(B1:B4,B1:B4>99)", "'#CALC!'"},
        {"SORT({3;'b';1;TRUE;'A'})", "[[1],[3],['A'],['b'],[true]]"},
        {"SORTBY(B1:B4,E1:E4,-1,B1:B4,-1)", "[[30],[20],[40],[10]]"},
        {"UNIQUE(A:A)", "[['North'],['South'],['West'],[0]]"},
        {"UNIQUE(A1:A4,,TRUE)", "[['South'],['West']]"},
        {"TAKE(DROP(A1:C4,1,1),-2,1)", "[[30],[40]]"},
        {"HSTACK(B1:B2,1)", "[[10,1],[20,'#N/A']]"},
        {"CHOOSECOLS(A1:C1,-1,1)", "[[true,'North']]"},
        {"WRAPROWS(TOCOL(D1:E2,1),3,0)", "[['4000','a',4000],['b',0,0]]"},
        {"EXPAND(TRANSPOSE(B1:B2),2,2,'')", "[[10,20],['','']]"},
        {"GROUPBY(A1:A4,B1:B4,SUM,,,-2)", "[['North',40],['West',40],['South',20],['Total',100]]"},
        {"GROUPBY(HSTACK(E1:E4,A1:A4),B1:B4,MAX,0,2,,B1:B4>10)",
         "[['a','West',40],['a','',40],['b','north',30],['b','South',20],['b','',30],['Grand Total','',40]]"},
        {"GROUPBY(E1:E4,B1:B4,HSTACK(COUNT,PERCENTOF),0,0)", "[['','COUNT','PERCENTOF'],['a',2,0.5],['b',2,0.5]]"},
        {"GROUPBY({'k';'x';'x'},{'v';1;2},LAMBDA(v,SUM(v)*2),3,-1)", "[['k','v'],['Total',6],['x',6]]"},
        {"PIVOTBY(A1:A4,E1:E4,B1:B4,SUM)",
         "[['','a','b','Total'],['North',10,30,40],['South','',20,20],['West',40,'',40],['Total',50,50,100]]"},
        {"PIVOTBY(A1:A4,E1:E4,B1:B4,PERCENTOF,0,0,,0,,,1)",
         "[['','a','b'],['North',0.25,0.75],['South','',1],['West',1,'']]"},
    };
    assert_formulas(SALES, NULL, table);
}

TEST(lambdas_bind_recurse_and_map) {
    static const Expected table[] = {
        {"LET(x,8,LET(x,x/4,x*x)*x)", "32"},
        {"LET(r,B1:B4,ROWS(r)+SUMIF(r,'>25'))", "74"},
        {"LET(add,LAMBDA(a,LAMBDA(b,a+b)),add(1)(2))", "3"},
        {"Gross(B1)+Gross(B1,0)", "22.5"},
        {"Gross(1,2,3)", "'#VALUE!'"},
        {"Down(1000)", "1000"},
        {"LAMBDA(x,x)", "'#CALC!'"},
        {"MAP(B1:B2,C1:C2,LAMBDA(x,on,IF(on,x,ROW(x))))", "[[10],[2]]"},
        {"BYROW(B1:B2*{1,2},SUM)", "[[30],[60]]"},
        {"BYCOL(B1:C2,LAMBDA(c,c))", "'#CALC!'"},
        {"SCAN('',A1:A3,LAMBDA(a,x,a&LEFT(x)))", "[['N'],['NS'],['NSn']]"},
        {"REDUCE('h',B1:B2,LAMBDA(a,x,VSTACK(a,x&'!')))", "[['h'],['10!'],['20!']]"},
        {"REDUCE(LAMBDA(x,x),{2,3},LAMBDA(f,n,LAMBDA(x,f(x)*n)))(5)", "30"},
        {"MAKEARRAY(2,2,LAMBDA(r,c,r*10+c))", "[[11,12],[21,22]]"},
        {"LEN(REDUCE('x',SEQUENCE(60),LAMBDA(a,n,a&a)))", "'#VALUE!'"},
    };
    assert_formulas(
        SALES,
        "{'op':'set_name','name':'Down','refers_to':'LAMBDA(n,IF(n=0,0,1+Down(n-1)))'},"
        "{'op':'set_name','name':'Gross','refers_to':'LAMBDA(net,[rate],net*(1+IF(ISOMITTED(rate),0.25,rate)))'}",
        table);
}

TEST(hidden_rows_records_and_pivot_tables_are_read) {
    static const Expected table[] = {
        {"SUBTOTAL(9,C:C)&SUBTOTAL(109,C:C)&AGGREGATE(9,5,C2:C4)", "'755'"},
        {"DSUM(A1:C4,'sold',E1:E2)", "3"},
        {"DSUM(A1:C4,3,F1:F2)", "6"},
        {"DGET(A1:C4,'Kind',E1:F2)", "'y'"},
        {"DCOUNT(A1:C4,,E1:E2)", "2"},
        {"GETPIVOTDATA('Sold',H5)", "7"},
        {"GETPIVOTDATA('Sold',H5,'Kind','x')", "5"},
        {"GETPIVOTDATA('Sold',H5,'Kind','x','area','south')", "4"},
        {"GETPIVOTDATA('Sold',H5,'Area','East')", "'#REF!'"},
    };
    assert_formulas("'A1':'Area','B1':'Kind','C1':'Sold','A2':'North','B2':'x','C2':1,'A3':'Northwest','B3':'y','C3':2,"
                    "'A4':'South','B4':'x','C4':4,'E1':'Area','E2':'North','F2':{'formula':'C2>1'}",
                    "{'op':'set_rows','rows':'3','hidden':true},{'op':'add_pivot_table','source':'A1:C4','at':'H5','"
                    "rows':['Area'],'columns':['Kind'],'values':['Sold']}",
                    table);
}

TEST(what_excel_refuses_is_not_stored) {
    static const char *const formulas[][2] = {{"SUMIFS(B1:B4,LEN(A1:A4),5)", "must be a reference"},
                                              {"COUNTIF({1,2},1)", "must be a reference"},
                                              {"ROW(1)", "must be a reference"},
                                              {"COUNTIFS(A1:A4,1,B1:B4)", "in pairs"},
                                              {"IFS(A1,1,B1)", "in pairs"},
                                              {"LET(q1,2,q1*2)", "as a name"},
                                              {"LAMBDA(x,X,x)(1,2)", "twice"},
                                              {"A1-(-4,3)", "joined to a reference"},
                                              {"1E999", "too large"}};
    make_workbook("a.xlsx", "");
    for (size_t index = 0; index < COUNT(formulas); index++)
        assert_has(text_at(fails("invalid_argument", "office_edit",
                                 "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'Z1':{'formula':'%s'}}}]}",
                                 formulas[index][0]),
                           "error/message"),
                   formulas[index][1]);
}

TEST(a_rule_holds_ranges_and_nothing_that_excel_forbids_it) {
    static const char *const forbidden[] = {"OR(B2={1,2})", "SUM((B2,B4))>1", "SUM(A2:B2 B1:B3)>1"};
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['k','v'],['a',1],['b',2]],'table':'T'}],'ops':["
         "{'op':'add_conditional_format','range':'A2:B3','formula':'T[@v]=MAX(T[v])','format':{'bold':true}}]}");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "<formula>$B2=MAX($B$2:$B$3)</formula>");
    for (size_t index = 0; index < COUNT(forbidden); index++)
        fails("invalid_argument", "office_edit",
              "{'path':'a.xlsx','ops':[{'op':'set_validation','range':'B2','formula':'%s'}]}", forbidden[index]);
}

TEST(a_rename_keeps_formulas_within_their_length) {
    BUFFER(sum, fixture.ctx);
    for (int term = 0; term < 400; term++)
        buffer_add(&sum, "+Data!A1");
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','cells':{'B2':{'formula':'%s'}}}", buffer_text(&sum));
    assert_has(
        text_at(
            fails("invalid_argument", "office_edit",
                  "{'path':'a.xlsx','ops':[{'op':'rename_sheet','sheet':'Data','to':'A much longer name for it'}]}"),
            "error/message"),
        "B2 would be longer");
}

TEST(print_area_is_the_built_in_name) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_print','area':'A1:B2'},{'op':'set_name','name':'print_area','refers_to':'A1:C3'},"
                   "{'op':'set_cells','cells':{'E1':{'formula':'ROWS(Print_Area)'}}}");
    assert_has(read_part("a.xlsx", "xl/workbook.xml"), "<definedNames><definedName name='_xlnm.Print_Area' "
                                                       "localSheetId='0'>Data!$A$1:$C$3</definedName></definedNames>");
    assert_value("a.xlsx", "E1", "3");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(operators_convert_and_compare_as_excel_does),
                                       CASE(references_are_values),
                                       CASE(logic_and_aggregates_take_each_kind_as_excel_does),
                                       CASE(lookups_find_what_excel_finds),
                                       CASE(text_is_cut_and_shown_as_excel_does),
                                       CASE(arrays_are_reshaped_and_grouped),
                                       CASE(lambdas_bind_recurse_and_map),
                                       CASE(hidden_rows_records_and_pivot_tables_are_read),
                                       CASE(what_excel_refuses_is_not_stored),
                                       CASE(a_rule_holds_ranges_and_nothing_that_excel_forbids_it),
                                       CASE(a_rename_keeps_formulas_within_their_length),
                                       CASE(print_area_is_the_built_in_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
