/* rtmhost: a router manager, which loads routing-protocol DLLs and drives them. See
 * docs/rtmhost.md. */
#include <rtmversion.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "manager.h"

#include "../common/output.h"
#include "../common/wide.h"
#include "config_print.h"
#include "loader.h"
#include "registry.h"
#include "signals.h"

#define USAGE "usage: rtmhost.exe [--protocol ID[=DLL]]... [--config FILE] [OPTION]..."

enum {
    EXIT_USAGE = 2
};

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

static bool parse_valued(const char *name, const wchar_t *value, struct config_sources *sources,
                         struct problem *problem)
{
    if (!value || value[0] == L'\0')
        return fail(problem, "%s needs a value", name);
    if (!word_is(name, "--config"))
        return parse_protocol(word_is(name, "--protocol6") ? FAMILY_IPV6 : FAMILY_IPV4, value,
                              &sources->command_line, problem);
    if (sources->file)
        return fail(problem, "--config is given twice");
    sources->file = value;
    return true;
}

static bool parse_flag(const char *name, struct options *options)
{
    if (word_is_among(name, "--help -h /?"))
        options->action = ACTION_HELP;
    else if (word_is(name, "--version"))
        options->action = ACTION_VERSION;
    else if (word_is(name, "--check"))
        options->action = ACTION_CHECK;
    else if (word_is(name, "--reload"))
        options->action = ACTION_RELOAD;
    else
        return word_is(name, "--trace") && SetEnvironmentVariableW(L"RTUTILS_TRACE", L"1");
    return true;
}

/* `arguments` ends in NULL. */
static bool parse_options(wchar_t *const arguments[], struct options *options,
                          struct problem *problem)
{
    while (*arguments) {
        const wchar_t *argument = *arguments++;
        const wchar_t *equals = wcschr(argument, L'=');
        const struct narrow whole = to_narrow(argument);
        struct narrow name = whole;

        name.text[strcspn(name.text, "=")] = '\0';
        if (word_is_among(name.text, "--protocol --protocol6 --config")) {
            if (!parse_valued(name.text, equals ? equals + 1 : *arguments++, &options->sources,
                              problem))
                return false;
        } else if (!parse_flag(whole.text, options)) {
            return fail(problem, "unexpected '%.200s'", whole.text);
        }
    }
    return options->action != ACTION_RELOAD || options->sources.file ||
           fail(problem, "--reload needs --config");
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
 * each DllMain, which may wait for ever for a lock that a dead thread holds.
 */
static int end_now(int status)
{
    (void)fflush(NULL); /* for protocols that share our C library */
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    return status;
}

int wmain(int count, wchar_t *arguments[])
{
    struct options options = {0};
    struct problem problem;
    struct config config;

    if (!parse_options(&arguments[count > 0], &options, &problem)) {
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
    return end_now(manager_run(&options.sources, &config) ? EXIT_SUCCESS : EXIT_FAILURE);
}
