/* rtmsh: a shell over rtm.dll's public API. See docs/rtmsh.md. */
#include <rtmversion.h>
#include <stdlib.h>
#include <wchar.h>

#include "shell.h"

#include "../common/output.h"

#define USAGE "usage: rtmsh.exe [--echo] [SCRIPT]"

enum {
    EXIT_USAGE = 2
};

struct options {
    bool help;
    bool version;
    bool echo;
    const wchar_t *script;
};

struct argument_text {
    char text[MAX_LINE];
};

int wmain(int count, wchar_t *arguments[]);

static struct argument_text to_utf8(const wchar_t *argument)
{
    struct argument_text result = {{0}};
    WideCharToMultiByte(CP_UTF8, 0, argument, -1, result.text, sizeof result.text - 1, NULL, NULL);
    return result;
}

static bool parse_options(int count, wchar_t *const arguments[], struct options *options)
{
    for (int i = 1; i < count; i++) {
        const struct argument_text argument = to_utf8(arguments[i]);
        const bool is_option = argument.text[0] == '-' && argument.text[1] != '\0';

        if (word_is_among(argument.text, "--help -h /?")) {
            options->help = true;
        } else if (word_is(argument.text, "--version")) {
            options->version = true;
        } else if (word_is(argument.text, "--echo")) {
            options->echo = true;
        } else if (!is_option && !options->script) {
            options->script = arguments[i];
        } else {
            message("rtmsh: unexpected '%s'; " USAGE, argument.text);
            return false;
        }
    }
    return true;
}

static void print_help(void)
{
    output_line(USAGE "\n"
                      "\n"
                      "Explores rtm.dll's routing table. Commands come from SCRIPT, or else from\n"
                      "standard input. Results go to standard output, all else to standard error.\n"
                      "\n"
                      "  --echo     show each command and comment before its results\n"
                      "  --version  print the version\n");
    print_command_summary();
}

static bool run_commands(struct shell *shell, const struct options *options)
{
    struct input input;

    if (!options->script || wcscmp(options->script, L"-") == 0) {
        input_open_standard(&input);
        return shell_run(shell, &input, "stdin", options->echo);
    }

    const struct argument_text name = to_utf8(options->script);
    if (!input_open(&input, options->script, &shell->problem)) {
        message("rtmsh: %s: %s", name.text, shell->problem.text);
        return false;
    }

    const bool faultless = shell_run(shell, &input, name.text, options->echo);
    input_close(&input);
    return faultless;
}

static bool run_shell(const struct options *options)
{
    struct shell shell = {.watcher = {.table = &shell.table}, .protocol = {DEFAULT_PROTOCOL}};
    bool faultless = table_open(&shell.table, watcher_callback, &shell.problem);

    if (faultless)
        faultless = run_commands(&shell, options);
    else
        message("rtmsh: %s", shell.problem.text);
    output_flush();
    watcher_stop(&shell.watcher);
    table_close(&shell.table);
    return faultless;
}

int wmain(int count, wchar_t *arguments[])
{
    struct options options = {0};
    bool faultless = true;

    if (!parse_options(count, arguments, &options))
        return EXIT_USAGE;
    if (options.help)
        print_help();
    else if (options.version)
        output_line("rtmsh " RTM_WINE_VERSION);
    else
        faultless = run_shell(&options);

    output_flush();
    if (output_failed()) {
        message("rtmsh: cannot write to standard output");
        return EXIT_FAILURE;
    }
    return faultless ? EXIT_SUCCESS : EXIT_FAILURE;
}
