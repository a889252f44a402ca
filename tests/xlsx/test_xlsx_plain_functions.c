/* The rules of the plain functions, with values worked out from their definitions. */
#include "support/formulas.h"

TEST(elementary_functions_and_their_domains) {
    static const Expected table[] = {
        {"ABS(-2.5)", "2.5"},
        {"SIGN(-3)", "-1"},
        {"SIGN(0)", "0"},
        {"SQRTPI(2)", "2.50662827463"},
        {"SQRTPI(-1)", "'#NUM!'"},
        {"POWER(2,10)", "1024"},
        {"POWER(0,0)", "'#NUM!'"},
        {"POWER(0,-1)", "'#DIV/0!'"},
        {"RADIANS(90)", "1.57079632679"},
        {"COS(0.5)", "0.87758256189"},
        {"TAN(0.5)", "0.546302489844"},
        {"SINH(0.5)", "0.521095305494"},
        {"COSH(0.5)", "1.12762596521"},
        {"TANH(0.5)", "0.46211715726"},
        {"ASIN(0.5)", "0.523598775598"},
        {"ACOS(0.5)", "1.0471975512"},
        {"ATAN(0.5)", "0.463647609001"},
        {"ASINH(0.5)", "0.48121182506"},
        {"ATANH(0.5)", "0.549306144334"},
        {"ERFC(0.5)", "0.479500122187"},
        {"CSC(0.5)", "2.08582964293"},
        {"CSC(0)", "'#DIV/0!'"},
        {"SEC(0.5)", "1.13949392732"},
        {"CSCH(0.5)", "1.91903475133"},
        {"SECH(0.5)", "0.88681888397"},
        {"COTH(0.5)", "2.16395341374"},
        {"ASIN(1.5)", "'#NUM!'"},
        {"ACOSH(2)", "1.31695789692"},
        {"ACOSH(0.5)", "'#NUM!'"},
        {"ATANH(1)", "'#NUM!'"},
        {"FISHER(0.75)", "0.972955074528"},
        {"FISHERINV(1)", "0.761594155956"},
        {"GAMMALN(5)", "3.17805383035"},
        {"GAMMALN.PRECISE(0)", "'#NUM!'"},
        {"ERF.PRECISE(1)", "0.84270079295"},
        {"ERFC.PRECISE(1)", "0.15729920705"},
        {"CEILING.PRECISE(-4.3,-2)", "-4"},
        {"FLOOR.PRECISE(-4.3,-2)", "-6"},
        {"NORMDIST(42,40,1.5,TRUE)", "0.908788780274"},
    };
    assert_formulas("", NULL, table);
}

TEST(bits_and_bases) {
    static const Expected table[] = {
        {"BITOR(12,10)", "14"},        {"BITRSHIFT(13,2)", "3"},      {"BITRSHIFT(3,-2)", "12"},
        {"BITOR(-1,1)", "'#NUM!'"},    {"BIN2OCT(1001,3)", "'011'"},  {"BIN2HEX(1111111111)", "'FFFFFFFFFF'"},
        {"OCT2BIN(7)", "'111'"},       {"OCT2DEC(7777777777)", "-1"}, {"OCT2HEX(100)", "'40'"},
        {"DEC2OCT(64)", "'100'"},      {"DEC2OCT(64,2)", "'#NUM!'"},  {"HEX2BIN('F',8)", "'00001111'"},
        {"HEX2BIN('200')", "'#NUM!'"},
    };
    assert_formulas("", NULL, table);
}

TEST(complex_functions) {
    static const Expected table[] = {
        {"IMARGUMENT('1+2i')", "1.10714871779"},
        {"IMARGUMENT('0')", "'#DIV/0!'"},
        {"IMCONJUGATE('1+2j')", "'1-2j'"},
        {"IMREAL(IMEXP('1+2i'))", "-1.13120438376"},
        {"IMAGINARY(IMEXP('1+2i'))", "2.471726672"},
        {"IMREAL(IMLN('1+2i'))", "0.804718956217"},
        {"IMAGINARY(IMLN('1+2i'))", "1.10714871779"},
        {"IMREAL(IMLOG10('1+2i'))", "0.349485002168"},
        {"IMAGINARY(IMLOG10('1+2i'))", "0.480828578784"},
        {"IMREAL(IMLOG2('1+2i'))", "1.16096404744"},
        {"IMAGINARY(IMLOG2('1+2i'))", "1.59727796469"},
        {"IMREAL(IMSIN('1+2i'))", "3.16577851322"},
        {"IMAGINARY(IMSIN('1+2i'))", "1.95960104142"},
        {"IMREAL(IMCOS('1+2i'))", "2.03272300702"},
        {"IMAGINARY(IMCOS('1+2i'))", "-3.05189779915"},
        {"IMREAL(IMTAN('1+2i'))", "0.0338128260799"},
        {"IMAGINARY(IMTAN('1+2i'))", "1.01479361615"},
        {"IMREAL(IMSINH('1+2i'))", "-0.489056259041"},
        {"IMAGINARY(IMSINH('1+2i'))", "1.40311925062"},
        {"IMREAL(IMCOSH('1+2i'))", "-0.642148124716"},
        {"IMAGINARY(IMCOSH('1+2i'))", "1.06860742138"},
        {"IMREAL(IMCSC('1+2i'))", "0.2283750656"},
        {"IMAGINARY(IMCSC('1+2i'))", "-0.141363021612"},
        {"IMREAL(IMSEC('1+2i'))", "0.151176298266"},
        {"IMAGINARY(IMSEC('1+2i'))", "0.226973675394"},
        {"IMREAL(IMCSCH('1+2i'))", "-0.221500930851"},
        {"IMAGINARY(IMCSCH('1+2i'))", "-0.635493799254"},
        {"IMREAL(IMSECH('1+2i'))", "-0.413149344267"},
        {"IMAGINARY(IMSECH('1+2i'))", "-0.687527438655"},
    };
    assert_formulas("", NULL, table);
}

TEST(statistics_count_text_and_truth_only_with_an_a) {
    static const Expected table[] = {
        {"STDEV.S(A1:A7)", "3.80788655293"},
        {"STDEVA(A1:A7)", "4.11732691833"},
        {"STDEVP(A1:A7)", "3.40587727319"},
        {"STDEVPA(A1:A7)", "3.81190401832"},
        {"VAR.S(A1:A7)", "14.5"},
        {"VAR.S(A1)", "'#DIV/0!'"},
        {"VARA(A1:A7)", "16.9523809524"},
        {"VARP(A1:A7)", "11.6"},
        {"VAR.P(A1)", "0"},
        {"VARPA(A1:A7)", "14.5306122449"},
        {"SKEW.P(A1:A5)", "0.364481515561"},
        {"RANK.EQ(4,A1:A5)", "3"},
        {"RANK.EQ(5,A1:A5)", "'#N/A'"},
        {"PERCENTILE.INC(A1:A5,0.9)", "10.2"},
        {"QUARTILE.INC(A1:A5,3)", "9"},
        {"QUARTILE.EXC(A1:A5,1)", "3"},
        {"QUARTILE.EXC(A1:A5,4)", "'#NUM!'"},
        {"PERCENTRANK.INC(A1:A5,9)", "0.75"},
        {"MODE.SNGL(A1:A5)", "4"},
        {"MODE.SNGL(B1:B5)", "'#N/A'"},
        {"PEARSON(A1:A5,B1:B5)", "0.986561539259"},
        {"RSQ(A1:A5,B1:B5)", "0.973303670745"},
        {"COVAR(A1:A5,B1:B5)", "14"},
        {"COVARIANCE.P(A1:A5,B1:B4)", "'#N/A'"},
        {"FORECAST.LINEAR(5,A1:A5,B1:B5)", "5.83870967742"},
        {"SUMX2MY2(A1:A5,B1:B5)", "16"},
        {"SUMX2PY2(A1:A5,B1:B5)", "460"},
        {"AVERAGEIF(A1:A5,'>3')", "7"},
        {"AVERAGEIF(A1:A5,4,B1:B5)", "2.5"},
        {"AVERAGEIF(A1:A5,'>99')", "'#DIV/0!'"},
        {"PERCENTOF(A1:A2,A1:A5)", "0.2"},
        {"ISPMT(0.1,1,4,4000)", "-300"},
        {"YIELDDISC(DATE(2026,1,1),DATE(2026,7,1),98,100,0)", "0.0408163265306"},
    };
    assert_formulas("'A1':2,'A2':4,'A3':4,'A4':9,'A5':11,'B1':1,'B2':3,'B3':2,'B4':8,'B5':12,'A6':true,'A7':'x'", NULL,
                    table);
}

TEST(kinds_of_value) {
    static const Expected table[] = {
        {"ISERROR(1/0)", "true"},
        {"ISERR(NA())", "false"},
        {"ISNA(NA())", "true"},
        {"ISBLANK(A9)", "true"},
        {"ISBLANK('')", "false"},
        {"ISTEXT(A2)", "true"},
        {"ISNONTEXT(A9)", "true"},
        {"ISLOGICAL(A3)", "true"},
        {"ISLOGICAL('TRUE')", "false"},
        {"ISREF(A9)", "true"},
        {"ISREF(1)", "false"},
        {"ISEVEN(-2.9)", "true"},
        {"ISODD(3.9)", "true"},
        {"ISODD('x')", "'#VALUE!'"},
        {"TYPE(A1)", "1"},
        {"TYPE(A2)", "2"},
        {"TYPE(A3)", "4"},
        {"TYPE(1/0)", "16"},
        {"TYPE({1,2})", "64"},
        {"N(A2)", "0"},
        {"N(A3)", "1"},
        {"T(A1)", "''"},
        {"T(A2)", "'12'"},
        {"IFNA(NA(),'none')", "'none'"},
        {"IFNA(1/0,'none')", "'#DIV/0!'"},
        {"NOT(0)", "true"},
        {"NOT('x')", "'#VALUE!'"},
        {"TRUE()+FALSE()", "1"},
        {"COLUMN(D7)", "4"},
    };
    assert_formulas("'A1':5,'A2':'12','A3':true", NULL, table);
}

TEST(plain_text_and_shapes_of_arrays) {
    static const Expected table[] = {
        {"LOWER('ÉtÉ')", "'été'"},
        {"EXACT('a','A')", "false"},
        {"EXACT(1,'1')", "true"},
        {"CONCATENATE('a',1.5,TRUE)", "'a1.5TRUE'"},
        {"HYPERLINK('https://example.com','Here')", "'Here'"},
        {"LENB('abc')", "3"},
        {"LEFTB('abc',2)", "'ab'"},
        {"RIGHTB('abc')", "'c'"},
        {"MIDB('abc',2,5)", "'bc'"},
        {"REPLACEB('abc',2,1,'xy')", "'axyc'"},
        {"FINDB('B','abB')", "3"},
        {"SEARCHB('B','abB')", "2"},
        {"TEXT(5.25,'# ? / ?')", "'5 1 / 4'"},
        {"TEXT(5,'# ?/?')", "'5    '"},
        {"TEXT(0.4,'#+#/#')", "'2/5'"},
        {"TEXT(5,'0 0/0')", "'5 0/1'"},
        {"TEXT(1.2,'0 00/00')", "'1 01/05'"},
        {"TEXT(1.5,'# ?/16')", "'1 8/16'"},
        {"TEXT(4200,'0.0%E+0')", "'4.2%E+3'"},
        {"TEXT(7,'#E+#')", "'7E+0'"},
        {"TEXT(0,'##0.0E+0')", "'000.0E+0'"},
        {"TEXT(42,',0')", "',42'"},
        {"_LONGTEXT('a long ','text')", "'a long text'"},
        {"TEXT(1.5,'[h] (h)')", "'36 (36)'"},
        {"TEXT(TIME(1,20,5),'s:m')", "'5:20'"},
        {"TEXT(46082.5,'h:mm:ss m/d')", "'12:00:00 3/1'"},
        {"VALUETOTEXT('a')", "'a'"},
        {"LEN(VALUETOTEXT('a',1))", "3"},
        {"CHOOSEROWS({1;2;3},-1,1)", "[[3],[1]]"},
        {"TOROW({1,2;3,4},0,TRUE)", "[[1,3,2,4]]"},
        {"WRAPCOLS({1,2,3},2,0)", "[[1,3],[2,0]]"},
        {"RANDARRAY(1,2,7,7,TRUE)", "[[7,7]]"},
    };
    assert_formulas("", NULL, table);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(elementary_functions_and_their_domains),
                                       CASE(bits_and_bases),
                                       CASE(complex_functions),
                                       CASE(statistics_count_text_and_truth_only_with_an_a),
                                       CASE(kinds_of_value),
                                       CASE(plain_text_and_shapes_of_arrays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
