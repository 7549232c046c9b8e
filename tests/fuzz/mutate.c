/* Nearly all inputs are text, which a changed byte mostly turns into a syntax error. So most
 * mutations swap a whole word, number or line. FUZZ_WORDS names a file of words to try. */
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static const char EDGE_NUMBERS[] =
    "0 1 2 3 -1 7 8 15 16 31 32 33 63 64 105 127 255 256 1024 1025 65535 65536 16777216 2147483647 "
    "2147483648 4294967295 4294967296 1099511627776 9223372036854775807 -9223372036854775808 "
    "18446744073709551615 0.5 1e-320 1e18 1e308";

typedef struct {
    size_t start, length;
} Span;

static bool is_in_word(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

static bool is_digit(char character) {
    return g_ascii_isdigit(character);
}

static bool is_in_line(char character) {
    return character != '\n';
}

static size_t below(GRand *random, size_t count) {
    return count ? g_rand_int(random) % count : 0;
}

/* The first run of such characters from a random place on. */
static Span any_run(GRand *random, const GString *text, bool (*belongs)(char)) {
    size_t start = below(random, text->len);
    while (start < text->len && !belongs(text->str[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(text->str[start - 1]))
        start--;
    while (end < text->len && belongs(text->str[end]))
        end++;
    return (Span){start, end - start};
}

static void replace_run(GRand *random, GString *text, bool (*belongs)(char), const char *by) {
    Span old = any_run(random, text, belongs);
    g_string_erase(text, (gssize)old.start, (gssize)old.length);
    g_string_insert(text, (gssize)old.start, by);
}

static char *copy_of_run(GRand *random, const GString *text, bool (*belongs)(char)) {
    Span run = any_run(random, text, belongs);
    return g_strndup(text->str + run.start, run.length);
}

static const char *any_of(GRand *random, GStrv list) {
    return *list ? list[below(random, g_strv_length(list))] : "";
}

static GStrv known_words(void) {
    const char *path = g_getenv("FUZZ_WORDS");
    g_autofree char *text = NULL;
    bool is_read = path && g_file_get_contents(path, &text, NULL, NULL);
    return g_strsplit(is_read ? text : "", "\n", -1);
}

typedef enum {
    EDGE_NUMBER,
    KNOWN_WORD,
    OWN_WORD,
    DROP_LINE,
    COPY_LINE,
    ANY_BYTES,
    MUTATION_COUNT = ANY_BYTES + 2 /* so that libFuzzer's own get a double share */
} Mutation;

static void mutate_text(GRand *random, Mutation mutation, GString *text) {
    static GStrv numbers, words;
    if (!numbers) {
        numbers = g_strsplit(EDGE_NUMBERS, " ", -1);
        words = known_words();
    }
    g_autofree char *own =
        copy_of_run(random, text, mutation == OWN_WORD ? is_in_word : is_in_line);
    g_autofree char *line = g_strconcat(own, "\n", NULL);
    switch (mutation) {
    case EDGE_NUMBER: replace_run(random, text, is_digit, any_of(random, numbers)); break;
    case KNOWN_WORD: replace_run(random, text, is_in_word, any_of(random, words)); break;
    case OWN_WORD: replace_run(random, text, is_in_word, own); break;
    case DROP_LINE: replace_run(random, text, is_in_line, ""); break;
    default: g_string_insert(text, (gssize)any_run(random, text, is_in_line).start, line);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Mutation mutation = (Mutation)below(random, MUTATION_COUNT);
    if (mutation >= ANY_BYTES)
        return LLVMFuzzerMutate(data, size, most);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    mutate_text(random, mutation, text);
    size = MIN(text->len, most);
    memcpy(data, text->str, size);
    return size;
}
