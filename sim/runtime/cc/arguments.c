/* Reads a command line by the table in options.def. */
#include "model/support/line_reader.h"
#include "sim/runtime/cc/option_actions.h"

enum { MOST_NESTING = 16 };

typedef enum { ALONE, VALUE, JOINED } ValueForm;

typedef struct {
    const char *spellings;
    ValueForm form;
    OptionAction *action;
    size_t detail;
} Option;

#define FIELD(name) offsetof(BuildRequest, name)
static const Option OPTIONS[] = {
#define OPTION(spellings, form, action, detail) {spellings, form, action, detail},
#include "sim/runtime/cc/options.def"
#undef OPTION
};

/* How much of the argument is the option's name; 0 where it is another option. */
static size_t length_of_name(const Option *option, const char *argument) {
    static const char *const FOLLOWED_BY[] = {
        [ALONE] = "\\z", [VALUE] = "(?==|\\z)", [JOINED] = ""};
    g_autofree char *pattern =
        g_strdup_printf("\\A((?:%s))%s", option->spellings, FOLLOWED_BY[option->form]);
    g_autofree char *name = first_match(pattern, argument);
    return name ? strlen(name) : 0;
}

static bool read_option(Reading *reading, GError **error) {
    const char *argument = *reading->next++;
    for (const Option *option = OPTIONS; option < OPTIONS + G_N_ELEMENTS(OPTIONS); option++) {
        size_t length = length_of_name(option, argument);
        if (length == 0)
            continue;
        g_autofree char *name = g_strndup(argument, length);
        const char *rest = argument + length, *value = *rest ? rest + (*rest == '=') : NULL;
        if (option->form != ALONE && !value && !*reading->next)
            return fail(error, "%s needs a value", name);
        if (option->form != ALONE && !value)
            value = *reading->next++;
        return option->action(reading, &(Given){name, value, option->detail}, error);
    }
    return fail(error, "unknown option '%s'; pass one of the host's compiler with -Xcompiler",
                argument);
}

bool read_words(const Reading *outer, const char *const *words, bool is_for_host, GError **error) {
    Reading reading = {outer->request, words, is_for_host, outer->depth + 1};
    if (reading.depth > MOST_NESTING)
        return fail(error, "files of options name each other without end");
    while (*reading.next) {
        const char *word = *reading.next;
        if (word[0] == '-') {
            if (!read_option(&reading, error))
                return false;
            continue;
        }
        reading.next++;
        if (word[0] == '@' && !read_options_file(&reading, word + 1, error))
            return false;
        if (word[0] != '@' && word[0])
            add_file(reading.request, word);
    }
    return true;
}

GStrv split_words(const char *text, GError **error) {
    GStrv words = NULL;
    g_autoptr(GError) cause = NULL;
    if (g_shell_parse_argv(text, NULL, &words, &cause))
        return words;
    if (cause->code == G_SHELL_ERROR_EMPTY_STRING)
        return g_new0(char *, 1);
    fail(error, "cannot read these options: %s", cause->message);
    return NULL;
}

bool read_options_file(const Reading *reading, const char *path, GError **error) {
    g_autofree char *text = read_text_file(path, error);
    g_auto(GStrv) words = text ? split_words(text, error) : NULL;
    return words && read_words(reading, (const char **)words, reading->is_for_host, error);
}

bool read_arguments(BuildRequest *request, const char *const *arguments, GError **error) {
    return read_words(&(Reading){.request = request}, arguments, false, error);
}

bool read_options_variable(BuildRequest *request, const char *name, GError **error) {
    const char *text = g_getenv(name);
    g_auto(GStrv) words = split_words(text ? text : "", error);
    return words && read_arguments(request, (const char **)words, error);
}
