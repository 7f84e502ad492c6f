/* Reads the command line with getopt_long, and prints the help. */
#include "options.h"

#include <getopt.h>
#include <linux/rtnetlink.h>
#include <rtmversion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Longer than rtmhost waits for a stuck protocol, so that it lives to name it. */
enum {
    DEFAULT_GRACE_SECONDS = 15
};

static void print_help(void)
{
    printf("Usage: rtm-run [OPTION...] PROGRAM.exe [ARGUMENT...]\n"
           "Runs a Windows program under Wine, in WINEPREFIX, and keeps the best unicast routes\n"
           "of its rtm.dll in the kernel for as long as it runs. Needs CAP_NET_ADMIN, which the\n"
           "program does not get. Under sudo, the program runs as the user who called sudo.\n"
           "\n"
           "  --table N        the kernel's table (default: main)\n"
           "  --metric N       the routes' metric; the lowest wins (default: %d)\n"
           "  --dry-run        print the changes instead of making them; needs no privilege\n"
           "  --grace SECONDS  how long the program has to stop after a signal (default: %d)\n"
           "  --help           print this\n"
           "  --version        print the version\n"
           "\n"
           "The exit status is the program's, or 125 if rtm-run itself fails.\n",
           DEFAULT_METRIC, DEFAULT_GRACE_SECONDS);
}

static _Noreturn void exit_with_hint(void)
{
    fputs("Try 'rtm-run --help'.\n", stderr);
    exit(EXIT_USAGE);
}

static uint32_t number_of(const char *option, uint32_t least)
{
    uint32_t number;

    if (parse_number(optarg, &number) && number >= least)
        return number;
    say("%s takes a number from %u to %u, not '%s'", option, least, UINT32_MAX, optarg);
    exit_with_hint();
}

struct options options_parse(int count, char **arguments)
{
    static const struct option known[] = {
        {"table", required_argument, NULL, 't'},
        {"metric", required_argument, NULL, 'm'},
        {"grace", required_argument, NULL, 'g'},
        {"dry-run", no_argument, NULL, 'n'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},
        {0},
    };
    struct options options = {
        .table = RT_TABLE_MAIN, .metric = DEFAULT_METRIC, .grace_seconds = DEFAULT_GRACE_SECONDS};

    /* The plus leaves the program's own options alone. */
    for (int letter; (letter = getopt_long(count, arguments, "+h", known, NULL)) != -1;) {
        switch (letter) {
        case 't':
            options.table = strcmp(optarg, "main") == 0 ? RT_TABLE_MAIN : number_of("--table", 1);
            break;
        case 'm':
            options.metric = number_of("--metric", 0);
            options.metric_given = true;
            break;
        case 'g':
            options.grace_seconds = number_of("--grace", 0);
            break;
        case 'n':
            options.dry_run = true;
            break;
        case 'h':
            print_help();
            exit(EXIT_SUCCESS);
        case 'V':
            puts("rtm-run " RTM_WINE_VERSION);
            exit(EXIT_SUCCESS);
        default:
            exit_with_hint();
        }
    }
    if (optind >= count) {
        say("no program to run");
        exit_with_hint();
    }
    options.command = arguments + optind;
    return options;
}
