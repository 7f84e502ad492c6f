/* rtmsh's command line, and the choice between a script and the console. */
#include <rtmversion.h>
#include <wchar.h>

#include "shell.h"

#include "common/command_line.h"
#include "common/input.h"
#include "common/output.h"
#include "line_editor.h"

#define USAGE "usage: rtmsh.exe [--echo] [SCRIPT]"

struct options {
    bool help;
    bool version;
    bool echo;
    const wchar_t *script;
};

int wmain(int count, wchar_t *arguments[]);

static bool take_argument(int argument, const wchar_t *value, void *context,
                          struct problem *problem)
{
    struct options *options = context;

    options->help |= argument == ARGUMENT_HELP;
    options->version |= argument == 'V';
    options->echo |= argument == 'e';
    if (argument != ARGUMENT_OPERAND)
        return true;
    if (options->script)
        return reject_argument(value, problem);
    options->script = value;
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

static bool run_console(struct shell *shell, HANDLE keyboard)
{
    struct line_editor editor;

    if (!line_editor_open(&editor, keyboard, &shell->problem)) {
        message("rtmsh: %s", shell->problem.text);
        return false;
    }
    message("The routing table of this process starts empty. Type 'help', or 'quit'.");
    shell_run(shell, &editor.source, NULL, false);
    line_editor_close(&editor);
    return true;
}

static bool run_commands(struct shell *shell, const struct options *options)
{
    struct input input;

    if (!options->script || wcscmp(options->script, L"-") == 0) {
        input_open_standard(&input);
        return input.is_console ? run_console(shell, input.handle)
                                : shell_run(shell, &input.source, "stdin", options->echo);
    }

    const struct narrow name = to_narrow(options->script);
    if (!input_open(&input, options->script, &shell->problem)) {
        message("rtmsh: %s: %s", name.text, shell->problem.text);
        return false;
    }

    const bool faultless = shell_run(shell, &input.source, name.text, options->echo);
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
    static const struct option known[] = {
        {"echo", no_argument, NULL, 'e'},
        {"help", no_argument, NULL, ARGUMENT_HELP},
        {"version", no_argument, NULL, 'V'},
        {0},
    };
    struct options options = {0};
    struct problem problem;
    bool faultless = true;

    if (!command_line_read(count, arguments, known, take_argument, &options, &problem)) {
        message("rtmsh: %s; " USAGE, problem.text);
        return EXIT_USAGE;
    }
    if (options.help)
        print_help();
    else if (options.version)
        output_line("rtmsh " RTM_WINE_VERSION);
    else
        faultless = run_shell(&options);
    return output_finish("rtmsh", faultless);
}
