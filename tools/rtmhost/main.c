/*
 * rtmhost is a router manager: it loads routing-protocol DLLs and drives them. This file reads the
 * command line, and manager.c does the rest. See docs/rtmhost.md.
 */
#include <rtmversion.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "manager.h"

#include "../common/command_line.h"
#include "../common/output.h"
#include "../common/wide.h"
#include "config_print.h"
#include "loader.h"
#include "registry.h"
#include "signals.h"

#define USAGE "usage: rtmhost.exe [--protocol ID[=DLL]]... [--config FILE] [OPTION]..."

enum action {
    ACTION_RUN,
    ACTION_CHECK,
    ACTION_RELOAD,
    ACTION_HELP,
    ACTION_VERSION,
};

struct options {
    enum action action;
    struct config_sources sources;
};

int wmain(int count, wchar_t *arguments[]);

static const char help[] =
    USAGE "\n"
          "\n"
          "Runs Windows routing-protocol DLLs until it gets Ctrl-C. Start it through rtm-run\n"
          "for their routes to reach the kernel.\n"
          "\n"
          "  --protocol ID[=DLL]   run an IPv4 protocol; with no DLL, the one installed for ID\n"
          "  --protocol6 ID[=DLL]  the same for IPv6\n"
          "  --config FILE         read protocols, their data, static routes and preferences\n"
          "  --trace               show what the protocols trace through rtutils.dll\n"
          "  --check               only read the configuration, and print what it comes to\n"
          "  --reload              make the rtmhost that runs with FILE read it again\n"
          "  --help, --version";

static bool parse_protocol(enum family family, const wchar_t *value, struct config *config,
                           struct problem *problem)
{
    struct narrow argument = to_narrow(value);
    char *dll = strchr(argument.text, '=');
    uint32_t id = 0;

    if (dll)
        *dll++ = '\0';
    if (!parse_protocol_id(argument.text, &id, problem))
        return false;
    if (config_find_protocol(config, family, id))
        return fail(problem, "protocol %s is given twice", argument.text);

    struct protocol_config *protocol = config_add_protocol(config, family, id, problem);
    return protocol && (!dll || loader_locate(dll, L"", protocol->dll, problem));
}

static bool take_argument(int argument, const wchar_t *value, struct options *options,
                          struct problem *problem)
{
    switch (argument) {
    case '4':
    case '6':
        return parse_protocol(argument == '6' ? FAMILY_IPV6 : FAMILY_IPV4, value,
                              &options->sources.command_line, problem);
    case 'f':
        if (options->sources.file)
            return fail(problem, "--config is given twice");
        options->sources.file = value;
        return true;
    case 't':
        return SetEnvironmentVariableW(L"RTUTILS_TRACE", L"1") ||
               fail(problem, "cannot set RTUTILS_TRACE: %s", error_text(GetLastError()).text);
    case 'c':
        options->action = ACTION_CHECK;
        return true;
    case 'r':
        options->action = ACTION_RELOAD;
        return true;
    case 'V':
        options->action = ACTION_VERSION;
        return true;
    case ARGUMENT_HELP:
        options->action = ACTION_HELP;
        return true;
    case ARGUMENT_OPERAND:
        return reject_argument(value, problem);
    default:
        return false;
    }
}

static bool parse_options(int count, wchar_t *const arguments[], struct options *options,
                          struct problem *problem)
{
    static const struct option known[] = {
        {"protocol", required_argument, NULL, '4'},
        {"protocol6", required_argument, NULL, '6'},
        {"config", required_argument, NULL, 'f'},
        {"trace", no_argument, NULL, 't'},
        {"check", no_argument, NULL, 'c'},
        {"reload", no_argument, NULL, 'r'},
        {"help", no_argument, NULL, ARGUMENT_HELP},
        {"version", no_argument, NULL, 'V'},
        {0},
    };
    struct command_line line;
    const wchar_t *value = NULL;
    bool valid = command_line_open(&line, count, arguments, known, problem);

    for (int argument;
         valid && (argument = command_line_next(&line, &value, problem)) != ARGUMENT_END;)
        valid = take_argument(argument, value, options, problem);
    command_line_close(&line);
    if (valid && options->action == ACTION_RELOAD && !options->sources.file)
        return fail(problem, "--reload needs --config");
    return valid;
}

static int print(const char *text)
{
    if (text)
        output_line(text);
    output_flush();
    return output_failed() ? EXIT_FAILURE : EXIT_SUCCESS;
}

/*
 * An ordinary exit would kill the protocols' threads, and the watchdog of signals.c, and then call
 * each DllMain, which may wait for ever for a lock that a dead thread holds. And Wine's
 * server kills a process that takes half a second over an ordinary exit, which loses the status.
 */
static int end_now(int status)
{
    (void)fflush(NULL); /* for protocols that share our C library */
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    return status;
}

static int run(int count, wchar_t *arguments[])
{
    struct options options = {0};
    struct problem problem;
    struct config config;

    if (!parse_options(count, arguments, &options, &problem)) {
        message("rtmhost: %s", problem.text);
        message(USAGE);
        return EXIT_USAGE;
    }
    if (options.action == ACTION_HELP || options.action == ACTION_VERSION)
        return print(options.action == ACTION_HELP ? help : "rtmhost " RTM_WINE_VERSION);
    if (!config_load(&options.sources, &config))
        return EXIT_FAILURE;
    if (options.action == ACTION_CHECK) {
        config_print(&config);
        return print(NULL);
    }
    if (options.action == ACTION_RELOAD) {
        if (signals_send_reload(options.sources.file))
            return EXIT_SUCCESS;
        message("rtmhost: no rtmhost runs with that file in this Wine prefix");
        return EXIT_FAILURE;
    }

    registry_report_idle_protocols(&config);
    if (config.protocols.count == 0 && config.routes.count == 0) {
        message("rtmhost: nothing to run: no protocol or route is configured");
        if (!options.sources.file) { /* a file may gain routes at a reload */
            message(USAGE);
            return EXIT_USAGE;
        }
    }

    /* A DLL that cannot be loaded must not raise a dialog that nobody will see. */
    SetErrorMode(SEM_FAILCRITICALERRORS);
    return manager_run(&options.sources, &config) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int wmain(int count, wchar_t *arguments[])
{
    return end_now(run(count, arguments));
}
