#include "drawing/counter.h"

enum { LARGEST = 3999 };

void counter_add_letters(Buffer *out, int64_t value, bool upper) {
    if (value < 1 || value > LARGEST)
        buffer_format(out, "%" PRId64, value);
    else
        buffer_repeat(out, (char)((upper ? 'A' : 'a') + (value - 1) % 26), (size_t)(value + 25) / 26);
}

void counter_add_roman(Buffer *out, int64_t value, bool upper) {
    static const char *const numerals[] = {"m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"};
    static const int worth[] = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
    if (value < 1 || value > LARGEST) {
        buffer_format(out, "%" PRId64, value);
        return;
    }
    for (size_t index = 0; index < COUNT(worth); index++)
        for (; value >= worth[index]; value -= worth[index])
            for (const char *letter = numerals[index]; *letter; letter++)
                buffer_put(out, upper ? to_upper(*letter) : *letter);
}
