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
             {"nb", {"Figur", "Tabell"}},
             {"nn", {"Figur", "Tabell"}},
             {"ca", {"Figura", "Taula"}},
             {"ro", {"Figura", "Tabelul"}},
             {"sk", {"Obrázok", "Tabuľka"}},
             {"hr", {"Slika", "Tablica"}},
             {"id", {"Gambar", "Tabel"}},
             {"vi", {"Hình", "Bảng"}},
             {"fi", {"Kuva", "Taulukko"}},
             {"pl", {"Rysunek", "Tabela"}},
             {"cs", {"Obrázek", "Tabulka"}},
             {"hu", {"ábra", "táblázat"}},
             {"tr", {"Şekil", "Tablo"}},
             {"ru", {"Рисунок", "Таблица"}},
             {"uk", {"Рисунок", "Таблиця"}},
             {"bg", {"Фигура", "Таблица"}},
             {"he", {"איור", "טבלה"}},
             {"ar", {"شكل", "جدول"}},
             {"el", {"Εικόνα", "Πίνακας"}},
             {"zh-CN", {"图", "表"}},
             {"zh-TW", {"圖", "表"}},
             {"zh-HK", {"圖", "表"}},
             {"zh-Hant", {"圖", "表"}},
             {"zh", {"图", "表"}},
             {"ja", {"図", "表"}},
             {"ko", {"그림", "표"}}};

/* Of the digit that a text starts with, which may be a full-width one; or 0. */
static size_t digit_size(Slice text) {
    Slice rest = text;
    int32_t character = text.size ? utf8_next(&rest) : 0;
    return (character >= '0' && character <= '9') || (character >= 0xFF10 && character <= 0xFF19)
               ? text.size - rest.size
               : 0;
}

static size_t word_size(Slice text) {
    size_t size = 0;
    for (Slice rest = text; rest.size && !digit_size(rest) && character_is_of_word(utf8_next(&rest));)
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
    for (Slice rest = text; digit_size(rest);) {
        rest = slice_from(rest, digit_size(rest));
        size = text.size - rest.size;
        rest = skip_one_of(rest, separators, COUNT(separators));
    }
    return size;
}

CaptionLabel caption_label_read(Slice text) {
    static const char *const gaps[] = {". ", ".\u00A0", ".", " ", "\u00A0", "\u3000"};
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

static bool is_of_language(const char *tag, const char *language) {
    return tag && slice_starts_caseless(slice_of(tag), language) && !is_letter(tag[strlen(language)]);
}

const char *caption_usual_word(CaptionKind kind, const char *language) {
    for (size_t row = 0; row < COUNT(names); row++)
        if (is_of_language(language, names[row].language))
            return names[row].words[kind];
    return names[0].words[kind];
}

const char *caption_counterpart(Slice word, const char *language) {
    const char *found = NULL;
    for (size_t row = 0; row < COUNT(names); row++) {
        for (CaptionKind kind = CAPTION_FIGURE; kind <= CAPTION_TABLE; kind++) {
            if (!is_name(word, names[row].words[kind]))
                continue;
            if (is_of_language(language, names[row].language))
                return names[row].words[!kind];
            found = text_or(found, names[row].words[!kind]);
        }
    }
    return found;
}
