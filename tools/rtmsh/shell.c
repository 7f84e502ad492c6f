/* The list of commands, the loop that runs them, and the few that do not touch the table. */
#include "shell.h"

#include <string.h>

#include "common/output.h"
#include "interrupt.h"

#define ROUTE_WORDS "default via if dev metric preference protocol blackhole unreachable"

static bool command_sleep(struct shell *shell);
static bool command_help(struct shell *shell);
static bool command_quit(struct shell *shell);

static const struct command {
    const char *names; /* the first is the one that help shows */
    bool (*run)(struct shell *shell);
    bool needs_argument;
    const char *usage;
    const char *summary;
    const char *completions; /* the words that Tab offers after it */
} commands[] = {
    {"load", command_load, true, "load FILE", "add a file's routes: all of them, or none",
     COMPLETES_FILE},
    {"add", command_add, true, "add ROUTE", "add a route, or change its metric and preference",
     ROUTE_WORDS},
    {"delete del", command_delete, true, "delete ROUTE", "delete a protocol's routes that match",
     ROUTE_WORDS},
    {"protocol", command_protocol, false, "protocol [NAME]",
     "choose the protocol of routes that name none", ""},
    {"lookup", command_lookup, true, "lookup ADDRESS [all]",
     "print the longest match, or all matches", "all"},
    {"show", command_show, false, "show [held] [PREFIX]",
     "print the routes, or those inside a prefix", "held"},
    {"hold", command_hold, true, "hold PREFIX TIME",
     "keep the last route in hold-down when it goes", ""},
    {"watch", command_watch, false, "watch [KIND] [marked]",
     "collect changes; KIND is all, best or forwarding", "all best forwarding marked"},
    {"unwatch", command_unwatch, false, "unwatch", "stop collecting, and forget the marks", ""},
    {"mark", command_mark, true, "mark PREFIX", "choose a destination for 'watch marked'", ""},
    {"unmark", command_unmark, true, "unmark PREFIX", "take a mark off", ""},
    {"wait", command_wait, false, "wait [TIME]", "wait until rtm.dll calls the watcher back", ""},
    {"changes", command_changes, false, "changes", "print each changed destination's best route",
     ""},
    {"ignore", command_ignore, false, "ignore [PREFIX]", "discard a pending change, or all of them",
     ""},
    {"sleep", command_sleep, true, "sleep TIME", "pause", ""},
    {"help ?", command_help, false, "help [COMMAND]", "print this list, or one line of it",
     COMPLETES_COMMAND},
    {"quit exit", command_quit, false, "quit", "leave; the table goes with the process", ""},
};

static const struct command *find_command(const char *name, struct problem *problem)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (word_is_among(name, commands[i].names))
            return &commands[i];
    }
    if (is_digit(*name))
        fail(problem, "'%.60s' is not a command; a route needs 'add', a route file 'load'", name);
    else
        fail(problem, "'%.60s' is not a command; 'help' lists them", name);
    return NULL;
}

struct narrow shell_command_names(void)
{
    struct narrow names = {{0}};

    for (size_t i = 0; i < COUNT_OF(commands); i++)
        text_append(names.text, sizeof names.text, "%.*s ", (int)strcspn(commands[i].names, " "),
                    commands[i].names);
    return names;
}

const char *shell_completions(const char *name)
{
    struct problem ignored;
    const struct command *command = find_command(name, &ignored);

    return command ? command->completions : "";
}

static void print_command(const struct command *command)
{
    output_format("  %-23s%s", command->usage, command->summary);
}

void print_command_summary(void)
{
    output_line("Commands:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        print_command(&commands[i]);
    output_line("\n"
                "A ROUTE, here or on a line of a file, is IPv4 or IPv6:\n"
                "  PREFIX [via GATEWAY] [if N] [metric N] [preference N] [protocol NAME]\n"
                "Repeat 'via' for more paths. 'blackhole' or 'unreachable' drops the packets.\n"
                "The lowest preference wins, then the lowest metric; both are 0 unless given.\n"
                "A TIME is 250ms or 5s. A comment starts with #.\n"
                "\n"
                "Try:\n"
                "  add 10.0.0.0/8 via 192.0.2.1 metric 5\n"
                "  lookup 10.1.2.3");
}

bool shell_expect_end(struct shell *shell, size_t count)
{
    if (shell->words.count <= count)
        return true;

    const struct command *command = find_command(shell->words.at[0], &shell->problem);
    return command && fail(&shell->problem, "unexpected '%.60s'; usage: %s", shell->words.at[count],
                           command->usage);
}

void shell_default_protocol(const struct shell *shell, struct route *route)
{
    if (!(route->given & ATTRIBUTE_PROTOCOL))
        route->protocol = shell->protocol;
    route->given |= ATTRIBUTE_PROTOCOL;
}

static bool command_sleep(struct shell *shell)
{
    uint32_t milliseconds = 0;
    bool signalled = false;

    if (!parse_milliseconds(shell->words.at[1], &milliseconds, &shell->problem) ||
        !shell_expect_end(shell, 2))
        return false;
    output_flush();
    return interrupt_wait(NULL, milliseconds, &signalled, &shell->problem);
}

static bool command_help(struct shell *shell)
{
    if (shell->words.count == 1) {
        print_command_summary();
        return true;
    }

    const struct command *command = find_command(shell->words.at[1], &shell->problem);
    if (!command || !shell_expect_end(shell, 2))
        return false;
    print_command(command);
    return true;
}

static bool command_quit(struct shell *shell)
{
    shell->quitting = shell_expect_end(shell, 1);
    return shell->quitting;
}

static bool run_line(struct shell *shell, const char *line, bool echo)
{
    shell->line = line;
    words_split(line, DIALECT_PLAIN, &shell->words);
    if (echo)
        message("%s%s", shell->words.count > 0 ? "rtmsh> " : "", line);
    if (shell->words.count == 0)
        return true;
    /* Many people take ';' to start a comment, so the command after it must not run. */
    if (*skip_blanks(line) == ';')
        return fail(&shell->problem, "a comment starts with '#', not ';'");

    const struct command *command = find_command(shell->words.at[0], &shell->problem);
    if (!command)
        return false;
    if (command->needs_argument && shell->words.count == 1)
        return fail(&shell->problem, "usage: %s", command->usage);
    return command->run(shell);
}

bool shell_run(struct shell *shell, struct byte_source *source, const char *name, bool echo)
{
    struct line_reader reader;
    enum line_status status = LINE_READ;
    bool faultless = true;

    line_reader_start(&reader, source);
    while (!shell->quitting && status != LINE_UNREADABLE && !output_failed()) {
        status = line_reader_next(&reader, &shell->problem);
        if (status == LINE_END)
            break;
        if (status == LINE_READ && run_line(shell, reader.line, echo))
            continue;
        if (name && status != LINE_UNREADABLE && !check_is_text(reader.line, &shell->problem))
            status = LINE_UNREADABLE;
        if (!name) {
            message("error: %s", shell->problem.text);
        } else {
            message_at(name, reader.number, shell->problem.text);
            faultless = false;
        }
    }
    return faultless;
}
