// Sorts a command's arguments into options and operands, and prints its `--help`.
#include "cli/cli.h"

#include "base/number.h"

#include <inttypes.h>
#include <string.h>

enum { HELP_COLUMN = 24 };

static const option help_option = {"--help", "-h", NULL, "print this help"};

static size_t count_options(const command *chosen)
{
    size_t count = 0;
    while (chosen->options && chosen->options[count].name)
        count++;
    return count;
}

static void print_option(invocation *call, const option *item)
{
    buffer left = {.memory = call->memory};
    buffer_format(&left, "  %s%s%s", item->alias ? item->alias : "", item->alias ? ", " : "    ", item->name);
    if (item->value)
        buffer_format(&left, " %s", item->value);
    if (left.length > HELP_COLUMN) {
        cli_print(call, "%s\n", buffer_text(&left));
        buffer_truncate(&left, 0);
    }
    cli_print(call, "%-*s  %s\n", HELP_COLUMN, buffer_text(&left), item->help);
}

static void print_help(invocation *call)
{
    const command *chosen = call->command;
    cli_print(call, "%s\n\n%s\n\nOptions:\n", cli_usage_line(call), chosen->description);
    for (size_t i = 0; i < count_options(chosen); i++)
        print_option(call, &chosen->options[i]);
    print_option(call, &help_option);
}

static bool is_named(const option *item, const char *name)
{
    return strcmp(item->name, name) == 0 || (item->alias && strcmp(item->alias, name) == 0);
}

static const option *find_option(const command *chosen, const char *name)
{
    for (size_t i = 0; i < count_options(chosen); i++)
        if (is_named(&chosen->options[i], name))
            return &chosen->options[i];
    return NULL;
}

// `lint` and `run` ask for JSON in different words, since one prints an array and the other lines.
static const char *own_way_to_json(const command *chosen, const char *word)
{
    const option *format = find_option(chosen, "--format");
    if (strcmp(word, "--json") == 0 && format && strstr(format->value, "json"))
        return "--format json";
    return strcmp(word, "--format") == 0 && find_option(chosen, "--json") ? "--json" : NULL;
}

static exit_status reject_option(invocation *call, const char *word)
{
    suggestion search = {.wrong = word};
    for (size_t i = 0; i < count_options(call->command); i++)
        suggestion_offer(&search, call->command->options[i].name);
    suggestion_offer(&search, help_option.name);
    const char *meant = search.best ? search.best : own_way_to_json(call->command, word);
    if (meant)
        return cli_usage_error(call, "there is no option '%s'; did you mean '%s'?", word, meant);
    return cli_usage_error(call, "there is no option '%s'", word);
}

static exit_status check_choice(invocation *call, const option *item, const char *value)
{
    char *choices = strchr(item->value, '|') ? arena_string(call->memory, item->value) : NULL;
    if (!choices)
        return STATUS_FINE;
    suggestion search = {.wrong = value};
    for (char *choice = strtok(choices, "|"); choice; choice = strtok(NULL, "|")) {
        if (strcmp(choice, value) == 0)
            return STATUS_FINE;
        suggestion_offer(&search, choice);
    }
    if (search.best)
        return cli_usage_error(call, "%s takes %s, not '%s'; did you mean '%s'?", item->name, item->value,
                               value, search.best);
    return cli_usage_error(call, "%s takes %s, not '%s'", item->name, item->value, value);
}

static bool looks_like_option(const char *word)
{
    return word[0] == '-' && word[1];
}

// Takes `--name`, `--name=value`, `--name value`, `-n value` or `-nvalue`, and leaves `*words` at the last
// word that it used.
static exit_status take_option(invocation *call, char ***words)
{
    const char *word = **words;
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const char *name = arena_copy(call->memory, word, length);
    const char *value = word[length] ? word + length + is_long : NULL;
    if (!name)
        return STATUS_USAGE;
    const option *item = find_option(call->command, name);
    if (!item)
        return reject_option(call, is_long ? name : word);

    const char **slot = &call->option_values[item - call->command->options];
    if (!item->value) {
        *slot = "";
        return value ? cli_usage_error(call, "%s takes no value", name) : STATUS_FINE;
    }
    if (!value && (*words)[1] && !looks_like_option((*words)[1]))
        value = *++*words;
    if (!value || !*value)
        return cli_usage_error(call, "%s needs a value: %s", name, item->value);
    if (*slot)
        return cli_usage_error(call, "%s is given twice", name);
    *slot = value;
    return check_choice(call, item, value);
}

static exit_status take_words(invocation *call, char **words)
{
    bool options_ended = false;
    exit_status status = STATUS_FINE;
    for (; *words && status == STATUS_FINE; words++) {
        if (options_ended || !looks_like_option(*words))
            status = ARRAY_APPEND(call->memory, &call->operands, *words) ? STATUS_FINE : STATUS_USAGE;
        else if (strcmp(*words, "--") == 0)
            options_ended = true;
        else
            status = take_option(call, &words);
    }
    return status;
}

static exit_status check_operand_count(invocation *call)
{
    const command *chosen = call->command;
    if (call->operands.count < chosen->fewest_operands)
        return cli_usage_error(call, "'%s' needs %s", chosen->name, chosen->operands);
    if (call->operands.count > chosen->most_operands)
        return cli_usage_error(call, "'%s' is one argument too many",
                               call->operands.items[chosen->most_operands]);
    return STATUS_FINE;
}

bool cli_parse_arguments(invocation *call, char **words, exit_status *status)
{
    for (char **word = words; *word && strcmp(*word, "--") != 0; word++) {
        if (is_named(&help_option, *word)) {
            print_help(call);
            *status = STATUS_FINE;
            return false;
        }
    }
    call->option_values = ARENA_ARRAY(call->memory, const char *, count_options(call->command));
    *status = call->option_values ? take_words(call, words) : STATUS_USAGE;
    if (*status == STATUS_FINE)
        *status = check_operand_count(call);
    return *status == STATUS_FINE;
}

const char *cli_option(const invocation *call, const char *name)
{
    const option *item = find_option(call->command, name);
    return item ? call->option_values[item - call->command->options] : NULL;
}

bool cli_flag(const invocation *call, const char *name)
{
    return cli_option(call, name) != NULL;
}

bool cli_number_option(invocation *call, const char *name, int64_t least, int64_t most, int64_t *number)
{
    const char *text = cli_option(call, name);
    if (!text || (number_parse_integer(text, strlen(text), number) && *number >= least && *number <= most))
        return true;
    cli_usage_error(call, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", name, least,
                    most, text);
    return false;
}
