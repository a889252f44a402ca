/* The peer in C: write_book FROM.csv TO.xlsx, with libxlsxwriter. The CSV has no quoted fields. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xlsxwriter.h>

int main(int count, char **words) {
    FILE *from = count == 3 ? fopen(words[1], "r") : NULL;
    if (!from)
        return 2;
    lxw_workbook *book = workbook_new(words[2]);
    lxw_worksheet *sheet = workbook_add_worksheet(book, "Data");
    char line[1024], *end;
    for (lxw_row_t row = 0; fgets(line, sizeof line, from); row++) {
        lxw_col_t column = 0;
        for (const char *field = strtok(line, ",\r\n"); field; field = strtok(NULL, ",\r\n"), column++) {
            double number = strtod(field, &end);
            if (*end)
                worksheet_write_string(sheet, row, column, field, NULL);
            else
                worksheet_write_number(sheet, row, column, number, NULL);
        }
    }
    fclose(from);
    return workbook_close(book) != LXW_NO_ERROR;
}
