/* Reads rtmctl's command line. */
#include <fcntl.h>
#include <getopt.h>
#include <rtmversion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "print.h"

static const char help[] =
    "Usage: rtmctl [--json] COMMAND\n"
    "Asks the rtm-run of the Wine prefix in WINEPREFIX what it has, and why.\n"
    "\n"
    "  status         the run's processes and counts, and how far the kernel lags\n"
    "  show           every route, with its program and its state\n"
    "  show PREFIX    those within the prefix, such as 10.0.0.0/8 or ::/0\n"
    "  show ADDRESS   those that cover the address\n"
    "  why ADDRESS    which route carries the address, and why the others do not\n"
    "  monitor        changes as they happen, until the run ends\n"
    "\n"
    "  -j, --json     print JSON; monitor prints one object a line\n"
    "  -h, --help     print this\n"
    "      --version  print the version\n"
    "\n"
    "If several runs share the prefix, RTM_RUN_CHANNEL chooses one; status lists them.\n"
    "The exit status is 1 if there is no run or no whole answer, and 2 for a bad command line.\n";

static _Noreturn void exit_after(const char *text)
{
    fputs(text, stdout);
    output_flush();
    exit(EXIT_SUCCESS);
}

static enum format read_options(int count, char **arguments)
{
    /* These lie past every letter, so that optopt tells a bad long option from a bad short one. */
    enum {
        OPTION_JSON = 256,
        OPTION_HELP,
        OPTION_VERSION,
    };
    static const struct option known[] = {
        {"json", no_argument, NULL, OPTION_JSON},
        {"help", no_argument, NULL, OPTION_HELP},
        {"version", no_argument, NULL, OPTION_VERSION},
        {0},
    };
    enum format format = FORMAT_PLAIN;

    opterr = 0; /* getopt's own messages do not escape what they quote */
    for (int option; (option = getopt_long(count, arguments, "jh", known, NULL)) != -1;) {
        switch (option) {
        case 'j':
        case OPTION_JSON:
            format = FORMAT_JSON;
            break;
        case 'h':
        case OPTION_HELP:
            exit_after(help);
        case OPTION_VERSION:
            exit_after("rtmctl " RTM_WINE_VERSION "\n");
        default:
            if (optopt != 0 && optopt < OPTION_JSON)
                die_of_usage("bad option '-%c'", optopt);
            die_of_usage("bad option '%s'", arguments[optind - 1]);
        }
    }
    return format;
}

/* `words` are the command and its arguments, and then NULL. */
static void allow_arguments(char *const *words, size_t most)
{
    if (words[1] && words[most + 1])
        die_of_usage("%s takes %s, so '%s' is too much", words[0],
                     most > 0 ? "one argument" : "no argument", words[most + 1]);
}

static struct prefix prefix_in(const char *word)
{
    struct problem problem;
    struct prefix prefix;

    if (strchr(word, '%'))
        die_of_usage("bad address '%.60s': give it without an interface", word);
    if (!prefix_parse(word, &prefix, &problem))
        die_of_usage("%s", problem.text);
    return prefix;
}

static void show(enum format format, const char *word)
{
    const struct prefix prefix = word ? prefix_in(word) : (struct prefix){.family = FAMILY_ANY};

    command_show(format, &prefix, word && !strchr(word, '/'));
}

static void why(enum format format, const char *word)
{
    if (!word)
        die_of_usage("why takes an address");

    const struct prefix address = prefix_in(word);

    if (address.length != full_length(address.family))
        die_of_usage("why takes one address, not the prefix %s; show lists a prefix's routes",
                     word);
    command_why(format, &address);
}

static void run_command(enum format format, char *const *words)
{
    if (!words[0])
        die_of_usage("no command: give status, show, why or monitor");
    if (strcmp(words[0], "status") == 0) {
        allow_arguments(words, 0);
        command_status(format);
    } else if (strcmp(words[0], "show") == 0) {
        allow_arguments(words, 1);
        show(format, words[1]);
    } else if (strcmp(words[0], "why") == 0) {
        allow_arguments(words, 1);
        why(format, words[1]);
    } else if (strcmp(words[0], "monitor") == 0) {
        allow_arguments(words, 0);
        command_monitor(format);
    } else {
        die_of_usage("unknown command '%s': give status, show, why or monitor", words[0]);
    }
}

int main(int count, char **arguments)
{
    /* If standard output were closed, the socket would take its number and get what is printed. */
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0)
        die("cannot write the output: %s", last_error());

    const enum format format = read_options(count, arguments);

    run_command(format, arguments + optind);
    output_flush();
    return EXIT_SUCCESS;
}
