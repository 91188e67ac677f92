#include "lang/syntax/scanner.h"

#include <math.h>

#include "lang/text.h"

enum { DOS_END_OF_FILE = 0x1A };

static gunichar peek(const Scanner *scanner) {
    unsigned char byte = (unsigned char)*scanner->at;
    return byte < 0x80 ? byte : text_plain_character(g_utf8_get_char(scanner->at));
}

static void step(Scanner *scanner) {
    scanner->place.column++;
    if (*scanner->at == '\n') {
        scanner->place.line++;
        scanner->place.column = 1;
        scanner->in_line = false;
    }
    scanner->at = g_utf8_next_char(scanner->at);
}

/* Such as a soft hyphen or a zero-width space. */
static bool is_invisible(gunichar character) {
    return character >= 0x80 && g_unichar_type(character) == G_UNICODE_FORMAT;
}

static void skip_invisible(Scanner *scanner) {
    while (is_invisible(peek(scanner))) step(scanner);
}

static void advance(Scanner *scanner) {
    step(scanner);
    skip_invisible(scanner);
}

static bool take(Scanner *scanner, gunichar character) {
    if (peek(scanner) != character) return false;
    advance(scanner);
    return true;
}

void skip_line(Scanner *scanner) {
    while (*scanner->at && *scanner->at != '\n') step(scanner);
}

void skip_text(Scanner *scanner) { scanner->at += strlen(scanner->at); }

static void spoil(Token *token, const char *fault, const char *hint) {
    token->kind = TOKEN_BAD;
    token->text = fault;
    token->hint = hint;
}

/* What a no-break space becomes when a file's code page is mistaken for a DOS or Macintosh one. */
static void spoil_character(Token *token, gunichar character, const char *fault, const char *hint) {
    bool may_be_blank = g_utf8_strchr("á†", -1, character);
    spoil(token, fault, may_be_blank ? "if your editor shows a blank here, save the file as UTF-8" : hint);
}

static bool is_word_character(gunichar character) {
    return character < 0x80 ? g_ascii_isalnum(character) || character == '_' : g_unichar_isalnum(character);
}

/* The Latin capital that a letter is or, in Cyrillic or Greek, looks like; otherwise ?. */
static char latin_capital(gunichar character) {
    if (character < 0x80) return g_ascii_toupper((char)character);
    static const char foreign[] = "АВСЕНІЈКМОРЅТХУΑΒΕΗΙΚΜΝΟΡΤΧΥΖ", latin[] = "ABCEHIJKMOPSTXYABEHIKMNOPTXYZ";
    const char *found = g_utf8_strchr(foreign, -1, g_unichar_toupper(character));
    return *(found ? latin + g_utf8_pointer_to_offset(foreign, found) : "?");
}

static void spoil_foreign_word(Translation *t, Token *token, gunichar letter, const char *twin) {
    GUnicodeScript script = g_unichar_get_script(letter);
    char bytes[8] = "";
    g_unichar_to_utf8(letter, bytes);
    const char *fault = phrase(t, "the %sletter %s (U+%04X) cannot stand in a keyword or name",
                               script == G_UNICODE_SCRIPT_CYRILLIC ? "Cyrillic "
                               : script == G_UNICODE_SCRIPT_GREEK  ? "Greek "
                                                                   : "",
                               bytes, letter);
    spoil_character(token, letter, fault,
                    strchr(twin, '?') ? "names use A to Z, digits and _, and a comment starts with ;"
                                      : phrase(t, "retype %s in Latin letters", twin));
}

static void scan_word(Scanner *scanner, Token *token) {
    char text[MOST_NAME_LENGTH + 1];
    size_t length = 0;
    gunichar foreign = 0;
    for (gunichar character; is_word_character(character = peek(scanner)); advance(scanner), length++) {
        if (character >= 0x80 && !foreign) {
            foreign = character;
            token->place = scanner->place;
        }
        if (length < MOST_NAME_LENGTH) text[length] = latin_capital(character);
    }
    text[MIN(length, MOST_NAME_LENGTH)] = '\0';
    token->kind = TOKEN_WORD;
    token->symbol = symbol_for(scanner->t, text);
    if (foreign) spoil_foreign_word(scanner->t, token, foreign, text);
    if (length > MOST_NAME_LENGTH)
        spoil(token, phrase(scanner->t, "a name has at most %d characters", MOST_NAME_LENGTH), NULL);
    if (*text == '_') spoil(token, "a name must start with a letter", NULL);
}

static void scan_number(Scanner *scanner, Token *token) {
    const char *end = NULL;
    token->kind = TOKEN_NUMBER;
    token->value = integer_value(numeric_prefix(scanner->at, &end));
    for (; scanner->at < end; step(scanner))
        if (!g_ascii_isdigit(*scanner->at)) token->value.type = VALUE_REAL;
    skip_invisible(scanner);
    if (!isfinite(token->value.number)) spoil(token, "the number is too large", NULL);
    if (!is_word_character(peek(scanner))) return;
    Token rest = *token;
    scan_word(scanner, &rest);
    if (rest.symbol->word->is_gpss_h)
        spoil(token, "this is GPSS/H's way to declare parameters",
              "GPSS World needs no such operand: remove it");
    else
        spoil(token, "a number runs into a word", "a name must start with a letter; a comment starts with ;");
}

/* A string in plain quotes may hold typographic ones. */
static void scan_string(Scanner *scanner, Token *token) {
    const char *plain_quote = *scanner->at == '"' ? strpbrk(scanner->at + 1, "\"\n") : NULL;
    bool is_plain = plain_quote && *plain_quote == '"';
    g_autoptr(GString) text = g_string_new(NULL);
    for (step(scanner); *scanner->at && *scanner->at != '\n'; step(scanner)) {
        bool is_quote = is_plain ? *scanner->at == '"' : peek(scanner) == '"';
        if (is_quote) step(scanner);
        if (is_quote && peek(scanner) != '"') {
            token->kind = TOKEN_STRING;
            token->text = keep_copy(scanner->t, text->str, text->len + 1);
            return;
        }
        g_string_append_unichar(text, is_quote ? '"' : g_utf8_get_char(scanner->at));
    }
    spoil(token, "the string does not end on its line", "add the closing \"");
}

/* 'GE', 'AND' and the like. */
static void scan_quoted_operator(Scanner *scanner, Token *token) {
    Token word = *token;
    scan_word(scanner, &word);
    const char *text = word.symbol->text;
    token->relation = word.symbol->word->keyword;
    token->kind = token->relation >= KEYWORD_E && token->relation <= KEYWORD_LE ? TOKEN_RELATION
                  : g_str_equal(text, "AND")                                    ? '&'
                  : g_str_equal(text, "OR")                                     ? '|'
                  : g_str_equal(text, "NOT")                                    ? '~'
                                                                                : TOKEN_BAD;
    if (!take(scanner, '\'') || token->kind == TOKEN_BAD)
        spoil(token, "this is no operator",
              "the operators in quotes are 'E' 'NE' 'G' 'GE' 'L' 'LE' 'AND' 'OR' 'NOT'; a string takes \"");
    if (word.kind == TOKEN_BAD) *token = word;
}

static void scan_punctuation(Scanner *scanner, Token *token) {
    gunichar character = peek(scanner);
    advance(scanner);
    if (character == '=') token->relation = KEYWORD_E;
    if (character == '<') token->relation = take(scanner, '=') ? KEYWORD_LE : KEYWORD_L;
    if (character == '>') token->relation = take(scanner, '=') ? KEYWORD_GE : KEYWORD_G;
    if ((character == '!' || character == '/') && take(scanner, '=')) token->relation = KEYWORD_NE;
    token->kind = token->relation ? TOKEN_RELATION : (int)character;
    if (character == '\'') scan_quoted_operator(scanner, token);
    if (character == '\n' || (character < 0x80 && g_ascii_ispunct(character))) return;
    char bytes[8] = "";
    if (g_unichar_isgraph(character)) g_unichar_to_utf8(character, bytes);
    spoil_character(token, character,
                    phrase(scanner->t, "the character %s%sU+%04X has no meaning here", bytes,
                           *bytes ? " " : "", character),
                    g_utf8_strchr("×·∗", -1, character) ? "multiply with #" : NULL);
}

/* Stops at a comment that never ends. Outside PLUS, a / straight after a term divides by a *parameter. */
static bool skip_blanks(Scanner *scanner) {
    for (bool is_spaced = false;; is_spaced = true) {
        skip_invisible(scanner);
        gunichar character = peek(scanner);
        bool may_comment = is_spaced || scanner->in_plus || !scanner->in_line;
        if (character == ';' && !scanner->in_plus) {
            skip_line(scanner);
        } else if (may_comment && character == '/' && scanner->at[1] == '*') {
            const char *end = strstr(scanner->at + 2, "*/");
            if (!end) return true;
            while (scanner->at < end + 2) step(scanner);
        } else if (character == '\n'
                       ? scanner->in_plus
                       : character == DOS_END_OF_FILE || (character < 0x80 && g_ascii_isspace(character))) {
            step(scanner);
        } else {
            return is_spaced;
        }
    }
}

Token scan(Scanner *scanner) {
    Token token = {.kind = TOKEN_END, .is_spaced = skip_blanks(scanner)};
    token.opens_line = !scanner->in_line;
    token.place = scanner->place;
    const char *at = token.start = scanner->at;
    scanner->in_line = true;
    gunichar character = peek(scanner);
    if (token.is_spaced && character == '/' && at[1] == '*') {
        spoil(&token, "the comment never ends", "add the closing */");
        skip_text(scanner);
    } else if (g_ascii_isdigit(at[*at == '.'])) {
        scan_number(scanner, &token);
    } else if (is_word_character(character)) {
        scan_word(scanner, &token);
    } else if (character == '"') {
        scan_string(scanner, &token);
    } else if (character) {
        scan_punctuation(scanner, &token);
    }
    token.end = scanner->at;
    return token;
}
