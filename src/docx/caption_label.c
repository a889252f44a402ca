#include "docx/caption_label.h"

#include "base/unicode.h"
#include "text/match.h"

/* Word names the kinds of caption in its own language. The first row that has a word is its usual one. */
static const struct {
    const char *language, *words[2];
} names[] = {{"en", {"Figure", "Table"}},
             {"en", {"Fig.", "Table"}},
             {"fr", {"Figure", "Tableau"}},
             {"fr", {"Illustration", "Tableau"}},
             {"de", {"Abbildung", "Tabelle"}},
             {"de", {"Abb.", "Tab."}},
             {"es", {"Figura", "Tabla"}},
             {"es", {"Ilustración", "Tabla"}},
             {"it", {"Figura", "Tabella"}},
             {"pt", {"Figura", "Tabela"}},
             {"nl", {"Figuur", "Tabel"}},
             {"nl", {"Afbeelding", "Tabel"}},
             {"sv", {"Figur", "Tabell"}},
             {"da", {"Figur", "Tabel"}},
             {"fi", {"Kuva", "Taulukko"}},
             {"pl", {"Rysunek", "Tabela"}},
             {"cs", {"Obrázek", "Tabulka"}},
             {"hu", {"ábra", "táblázat"}},
             {"tr", {"Şekil", "Tablo"}},
             {"ru", {"Рисунок", "Таблица"}},
             {"el", {"Εικόνα", "Πίνακας"}},
             {"zh", {"图", "表"}},
             {"zh", {"圖", "表"}},
             {"ja", {"図", "表"}},
             {"ko", {"그림", "표"}}};

static size_t word_size(Slice text) {
    size_t size = 0;
    for (Slice rest = text; rest.size && !is_digit(*rest.data) && character_is_of_word(utf8_next(&rest));)
        size = text.size - rest.size;
    return size;
}

Slice skip_one_of(Slice text, const char *const *starts, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (slice_starts(text, starts[index]))
            return slice_from(text, strlen(starts[index]));
    return text;
}

size_t caption_number_size(Slice text) {
    static const char *const separators[] = {".", "-", "‑"};
    size_t size = 0;
    for (Slice rest = text; rest.size && is_digit(*rest.data);) {
        rest = slice_from(rest, 1);
        size = text.size - rest.size;
        rest = skip_one_of(rest, separators, COUNT(separators));
    }
    return size;
}

CaptionLabel caption_label_read(Slice text) {
    static const char *const gaps[] = {". ", ".\u00A0", ".", " ", "\u00A0"};
    Slice word = {text.data, word_size(text)}, rest = slice_from(text, word.size);
    Slice number = skip_one_of(rest, gaps, COUNT(gaps));
    size_t size = word.size ? caption_number_size(number) : 0;
    if (!size)
        return (CaptionLabel){.rest = rest};
    return (CaptionLabel){word, {number.data, size}, slice_from(number, size)};
}

static bool is_name(Slice word, const char *name) {
    word.size -= word.size && word.data[word.size - 1] == '.';
    return unicode_equal_caseless(word, (Slice){name, strcspn(name, ".")});
}

CaptionKind caption_kind(Slice word) {
    for (size_t row = 0; row < COUNT(names); row++)
        for (CaptionKind kind = CAPTION_FIGURE; kind <= CAPTION_TABLE; kind++)
            if (is_name(word, names[row].words[kind]))
                return kind;
    return slice_in_caseless(word, "chart graph diagram equation listing") ? CAPTION_OTHER : CAPTION_UNKNOWN;
}

const char *caption_counterpart(Slice word, const char *language) {
    const char *found = NULL;
    for (size_t row = 0; row < COUNT(names); row++) {
        for (CaptionKind kind = CAPTION_FIGURE; kind <= CAPTION_TABLE; kind++) {
            if (!is_name(word, names[row].words[kind]))
                continue;
            if (text_starts(language, names[row].language))
                return names[row].words[!kind];
            found = text_or(found, names[row].words[!kind]);
        }
    }
    return found;
}
