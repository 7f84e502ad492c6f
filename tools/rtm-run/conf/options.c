#include "rtm-run/conf/options.h"

#include <getopt.h>
#include <linux/rtnetlink.h>
#include <rtmversion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/net/prefix_text.h"

/* This is longer than rtmhost waits for a stuck protocol, so rtmhost lives to name the protocol. */
enum {
    DEFAULT_GRACE_SECONDS = 15
};

static void print_help(void)
{
    printf("Usage: rtm-run [OPTION...] PROGRAM.exe [ARGUMENT...]\n"
           "       rtm-run --all [OPTION...]\n"
           "       rtm-run --flush [--table TABLE]\n"
           "Runs a Windows program under Wine, in WINEPREFIX, and keeps the routes that it makes\n"
           "with rtm.dll, IP Helper, route.exe or netsh.exe in the kernel for as long as it runs.\n"
           "Needs CAP_NET_ADMIN, which the program does not get. Under sudo, the program runs as\n"
           "the user who called sudo.\n"
           "\n"
           "  --all             serve every process of the prefix, its services too; with no\n"
           "                    PROGRAM, keep the prefix up and serve until a signal comes\n"
           "  --import          give each table the kernel's routes and other processes'\n"
           "  --keep SECONDS    leave the routes in the kernel at the end; the next run with\n"
           "                    --keep removes those that have not come back after SECONDS\n"
           "  --flush           remove the routes that this prefix kept in --table, and run\n"
           "                    nothing\n"
           "  --table TABLE     the kernel's table, by number or from rt_tables (default: main)\n"
           "  --metric N        the metric of rtm.dll's routes; the lowest wins (default:\n"
           "                    %u). If given, it is added to those of IP Helper's rows\n"
           "  --allow WHAT      let programs, until the end, make a 'tunnel', add 'addresses'\n"
           "                    to the machine's links, change 'forwarding' or an 'mtu', or\n"
           "                    take the machine's 'default-routes' out of use\n"
           "  --no-dns          only store and log a tunnel's DNS servers; run no resolvconf\n"
           "  --source ADDRESS  the routes' preferred source; once for IPv4, once for IPv6\n"
           "  --dry-run         print the changes instead of making them; needs no privilege\n"
           "  --grace SECONDS   how long the program and services have to stop (default: %d)\n"
           "  --quiet           say only what has gone wrong\n"
           "  --help            print this\n"
           "  --version         print the version\n"
           "\n"
           "The exit status is the program's, or 125 if rtm-run itself fails.\n",
           DEFAULT_METRIC, DEFAULT_GRACE_SECONDS);
}

static uint32_t number_of(const char *option, uint32_t least)
{
    uint32_t number;

    if (parse_decimal(optarg, &number) && number >= least)
        return number;
    die_of_usage("%s takes a number from %u to %u, not '%s'", option, least, UINT32_MAX, optarg);
}

static void add_source(struct options *options, const char *word)
{
    struct problem problem;
    struct prefix address;

    if (!address_parse(word, &address, &problem) || !is_unicast(&address))
        die_of_usage("--source takes a unicast IPv4 or IPv6 address, not '%s'", word);
    if (options->sources[address.family].length != 0)
        die_of_usage("--source may be given once for each family, and '%s' is the second for %s",
                     word, address.family == FAMILY_IPV4 ? "IPv4" : "IPv6");
    options->sources[address.family] = address;
}

static void allow(struct options *options, char *words)
{
    const struct {
        const char *word;
        bool *flag;
    } known[] = {{"addresses", &options->allows_addresses},
                 {"default-routes", &options->allows_default_routes},
                 {"forwarding", &options->allows_forwarding},
                 {"mtu", &options->allows_mtu},
                 {"tunnel", &options->allows_tunnel}};

    for (const char *word; (word = strsep(&words, ",")) != NULL;) {
        size_t i = 0;

        while (i < COUNT_OF(known) && strcmp(word, known[i].word) != 0)
            i++;
        if (i == COUNT_OF(known))
            die_of_usage("--allow takes 'addresses', 'default-routes', 'forwarding', 'mtu' or "
                         "'tunnel', not '%s'",
                         word);
        *known[i].flag = true;
    }
}

/* getopt's own messages would print the word without escaping it. */
static _Noreturn void refuse_option(int letter, const char *word)
{
    if (letter == ':')
        die_of_usage("option '%s' requires an argument", word);
    if (optopt != 0 && strncmp(word, "--", 2) == 0)
        die_of_usage("option '%.*s' takes no argument", (int)strcspn(word, "="), word);
    die_of_usage("unrecognized option '%s'", word);
}

static const char *at_odds_with_flush(const struct options *options)
{
    if (options->all)
        return "--all";
    if (options->import)
        return "--import";
    if (options->keep)
        return "--keep";
    if (options->allows_addresses || options->allows_tunnel || options->allows_default_routes ||
        options->allows_forwarding || options->allows_mtu)
        return "--allow";
    return options->dry_run ? "--dry-run" : options->command[0];
}

struct options options_parse(int count, char **arguments)
{
    static const struct option known[] = {
        {"table", required_argument, NULL, 't'},
        {"metric", required_argument, NULL, 'm'},
        {"grace", required_argument, NULL, 'g'},
        {"dry-run", no_argument, NULL, 'n'},
        {"all", no_argument, NULL, 'a'},
        {"import", no_argument, NULL, 'i'},
        {"keep", required_argument, NULL, 'k'},
        {"flush", no_argument, NULL, 'f'},
        {"source", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},
        {"allow", required_argument, NULL, 'l'},
        {"no-dns", no_argument, NULL, 'd'},
        {"quiet", no_argument, NULL, 'q'},
        {0},
    };
    struct options options = {
        .table = RT_TABLE_MAIN, .metric = DEFAULT_METRIC, .grace_seconds = DEFAULT_GRACE_SECONDS};

    /* The plus leaves the program's own options alone, and the colon keeps getopt quiet. */
    for (int letter, word = optind;
         (letter = getopt_long(count, arguments, "+:h", known, NULL)) != -1; word = optind) {
        switch (letter) {
        case 't':
            options.table = optarg[strspn(optarg, "0123456789")] ? table_by_name(optarg)
                                                                 : number_of("--table", 1);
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
        case 'a':
            options.all = true;
            break;
        case 'i':
            options.import = true;
            break;
        case 'k':
            options.keep_seconds = number_of("--keep", 0);
            options.keep = true;
            break;
        case 'd':
            options.no_dns = true;
            break;
        case 'q':
            options.quiet = true;
            break;
        case 'f':
            options.flush = true;
            break;
        case 's':
            add_source(&options, optarg);
            break;
        case 'l':
            allow(&options, optarg);
            break;
        case 'h':
            print_help();
            exit(EXIT_SUCCESS);
        case 'V':
            puts("rtm-run " RTM_WINE_VERSION);
            exit(EXIT_SUCCESS);
        default:
            refuse_option(letter, arguments[word]);
        }
    }
    options.command = arguments + (optind < count ? optind : count);
    if (options.flush && at_odds_with_flush(&options))
        die_of_usage("--flush only removes kept routes, and cannot be given with '%s'",
                     at_odds_with_flush(&options));
    if (!options.command[0] && !options.all && !options.flush)
        die_of_usage("no program to run");
    return options;
}
