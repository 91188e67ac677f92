#include "lang/saved_file.h"

#include <glib.h>
#include <stdint.h>

/* A file's first four bytes, little-endian. */
enum { OLD_MODEL = 2002, MODEL = 2003, SIMULATION = 7014, REPORT = 8003 };
/* The header may hold text that is no part of the model. */
enum { LEAST_HEADER = 3258 };
enum { MOST_GROUPS = 100, MOST_FONTS = 256, WESTERN_PAGE = 1252 };

static const char rtf_mark[] = "{\\rtf";

/* What a group in braces changes until it closes. */
typedef struct {
    int font;
    int stand_ins; /* characters after each \u, for readers that lack it */
    bool is_hidden, is_font_table;
} Group;

typedef struct {
    const char *at, *end;
    Group groups[MOST_GROUPS];
    int depth;
    int default_page, font_pages[MOST_FONTS];
    int to_skip;
    gunichar2 high_surrogate;
    GString *text;
    GString *bytes; /* not yet converted, since a character may take two */
    int bytes_page;
} Reader;

static int code_page(int charset) {
    static const int pages[][2] = {{0, WESTERN_PAGE}, {128, 932},  {129, 949},  {134, 936},  {136, 950},
                                   {161, 1253},       {162, 1254}, {163, 1258}, {177, 1255}, {178, 1256},
                                   {186, 1257},       {204, 1251}, {222, 874},  {238, 1250}};
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        if (pages[i][0] == charset) return pages[i][1];
    return 0;
}

static void flush_bytes(Reader *reader) {
    if (!reader->bytes->len) return;
    g_autofree char *charset = g_strdup_printf("CP%d", reader->bytes_page);
    g_autofree char *text =
        g_convert(reader->bytes->str, (gssize)reader->bytes->len, "UTF-8", charset, NULL, NULL, NULL);
    g_string_append(reader->text, text ? text : "\uFFFD");
    g_string_truncate(reader->bytes, 0);
}

static bool takes_text(Reader *reader) {
    if (reader->groups[reader->depth].is_hidden) return false;
    if (!reader->to_skip) return true;
    reader->to_skip--;
    return false;
}

static void add_character(Reader *reader, gunichar character) {
    if (!takes_text(reader)) return;
    flush_bytes(reader);
    g_string_append_unichar(reader->text, character && g_unichar_validate(character) ? character : 0xFFFD);
}

static void add_byte(Reader *reader, unsigned char byte) {
    if (!byte || !takes_text(reader)) return;
    int page = reader->font_pages[reader->groups[reader->depth].font];
    if (!page) page = reader->default_page;
    if (page != reader->bytes_page) flush_bytes(reader);
    reader->bytes_page = page;
    g_string_append_c(byte < 0x80 && !reader->bytes->len ? reader->text : reader->bytes, (char)byte);
}

static void add_utf16_unit(Reader *reader, gunichar2 unit) {
    gunichar2 pair[] = {reader->high_surrogate, unit};
    reader->high_surrogate = unit >= 0xD800 && unit < 0xDC00 ? unit : 0;
    reader->to_skip = 0;
    g_autofree gunichar *joined = pair[0] ? g_utf16_to_ucs4(pair, 2, NULL, NULL, NULL) : NULL;
    if (!reader->high_surrogate) add_character(reader, joined ? *joined : unit);
    reader->to_skip = reader->groups[reader->depth].stand_ins;
}

static void obey(Reader *reader, const char *word, int number) {
    static const char *const hidden[] = {"fonttbl", "colortbl", "stylesheet", "info", "pict", NULL};
    static const struct {
        const char *word;
        gunichar character;
    } characters[] = {{"par", '\n'},      {"line", '\n'},        {"tab", '\t'},         {"emdash", 0x2014},
                      {"endash", 0x2013}, {"lquote", 0x2018},    {"rquote", 0x2019},    {"bullet", 0x2022},
                      {"emspace", ' '},   {"ldblquote", 0x201C}, {"rdblquote", 0x201D}, {"enspace", ' '}};
    Group *group = &reader->groups[reader->depth];
    for (size_t i = 0; i < G_N_ELEMENTS(characters); i++)
        if (g_str_equal(word, characters[i].word)) add_character(reader, characters[i].character);
    group->is_hidden |= g_strv_contains(hidden, word);
    group->is_font_table |= g_str_equal(word, "fonttbl");
    if (g_str_equal(word, "f")) group->font = CLAMP(number, 0, MOST_FONTS - 1);
    if (g_str_equal(word, "fcharset") && group->is_font_table)
        reader->font_pages[group->font] = code_page(number);
    if (g_str_equal(word, "ansicpg")) reader->default_page = number;
    if (g_str_equal(word, "uc")) group->stand_ins = MAX(number, 0);
    if (g_str_equal(word, "u") && !group->is_hidden) add_utf16_unit(reader, (gunichar2)number);
}

/* The next byte, or 0 at the end. */
static char peek(const Reader *reader) { return *(reader->at < reader->end ? reader->at : ""); }

static char take(Reader *reader) { return *(reader->at < reader->end ? reader->at++ : ""); }

/* letters ["-"] [digits] [" "] */
static void read_control_word(Reader *reader) {
    char word[16] = "";
    for (size_t length = 0; g_ascii_isalpha(peek(reader)); reader->at++)
        if (length + 1 < sizeof word) word[length++] = peek(reader);
    bool negative = peek(reader) == '-';
    reader->at += negative;
    int number = 0;
    for (; g_ascii_isdigit(peek(reader)); reader->at++)
        number = MIN(number, 1 << 20) * 10 + (peek(reader) - '0');
    reader->at += peek(reader) == ' ';
    obey(reader, word, negative ? -number : number);
}

static void read_control_symbol(Reader *reader) {
    char symbol = take(reader);
    if (symbol == '\'') {
        int high = g_ascii_xdigit_value(take(reader));
        int low = g_ascii_xdigit_value(take(reader));
        add_byte(reader, high < 0 || low < 0 ? '?' : (unsigned char)(high * 16 + low));
    }
    if (symbol == '\\' || symbol == '{' || symbol == '}') add_byte(reader, (unsigned char)symbol);
    if (symbol == '*') reader->groups[reader->depth].is_hidden = true;
    if (symbol == '~') add_character(reader, ' ');
    if (symbol == '_') add_character(reader, '-');
    if (symbol == '\n' || symbol == '\r') add_character(reader, '\n');
}

/* False unless the outermost group closes. */
static bool read_groups(Reader *reader) {
    for (char byte; (byte = take(reader));) {
        if (byte == '{') {
            if (++reader->depth == MOST_GROUPS) return false;
            reader->groups[reader->depth] = reader->groups[reader->depth - 1];
        } else if (byte == '}') {
            if (--reader->depth == 0) return true;
        } else if (byte == '\\') {
            (g_ascii_isalpha(peek(reader)) ? read_control_word : read_control_symbol)(reader);
        } else if (byte != '\r' && byte != '\n') {
            add_byte(reader, (unsigned char)byte);
        }
    }
    return false;
}

static char *rtf_text(const char *start, const char *end) {
    Reader reader = {.at = start, .end = end, .groups = {{.stand_ins = 1}}, .default_page = WESTERN_PAGE};
    reader.text = g_string_new(NULL);
    reader.bytes = g_string_new(NULL);
    bool is_whole = read_groups(&reader);
    flush_bytes(&reader);
    g_string_free(reader.bytes, TRUE);
    return g_string_free(reader.text, !is_whole);
}

static uint32_t file_kind(const char *bytes, size_t size) {
    uint32_t kind = 0;
    if (size >= sizeof kind) memcpy(&kind, bytes, sizeof kind);
    return GUINT32_FROM_LE(kind);
}

static bool is_bare_rtf(const char *bytes, size_t size) {
    return size >= strlen(rtf_mark) && !memcmp(bytes, rtf_mark, strlen(rtf_mark));
}

bool is_saved_file(const char *bytes, size_t size) {
    uint32_t kind = file_kind(bytes, size);
    return kind == OLD_MODEL || kind == MODEL || kind == SIMULATION || kind == REPORT ||
           is_bare_rtf(bytes, size);
}

char *saved_file_text(const char *bytes, size_t size, const char **fault) {
    uint32_t kind = file_kind(bytes, size);
    if (kind == REPORT || kind == SIMULATION) {
        *fault = kind == REPORT
                     ? "it is a GPSS World report, not a model; give the .gps file that produced it"
                     : "it is a saved simulation, not a model; give the .gps file that produced it";
        return NULL;
    }
    size_t header = is_bare_rtf(bytes, size) ? 0 : MIN(size, LEAST_HEADER);
    const char *start = memmem(bytes + header, size - header, rtf_mark, strlen(rtf_mark));
    *fault = "it is a saved GPSS World model, but is damaged or cut short";
    return start ? rtf_text(start, bytes + size) : NULL;
}
