/* Reads the command line, and does what it asks. manager.h describes the program. */
#include <rtmversion.h>
#include <string.h>
#include <wchar.h>

#include "rtmhost/manager.h"

#include "common/command_line.h"
#include "common/output.h"
#include "lib/text/wide.h"
#include "rtmhost/admin/instance.h"
#include "rtmhost/base/log.h"
#include "rtmhost/config/config_file.h"
#include "rtmhost/config/loader.h"
#include "rtmhost/config/sources.h"
#include "rtmhost/config/validate.h"
#include "rtmhost/service.h"

#define USAGE "usage: rtmhost.exe [--protocol ID[=DLL]]... [--config FILE] [OPTION]..."

enum action {
    ACTION_RUN,
    ACTION_CHECK,
    ACTION_RELOAD,
    ACTION_STOP,
    ACTION_INSTALL_SERVICE,
    ACTION_REMOVE_SERVICE,
    ACTION_SERVE,
    ACTION_HELP,
    ACTION_VERSION,
};

struct options {
    enum action action;
    bool shows_bytes;
    struct run_options run;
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
          "  --log FILE            append messages to FILE, each with a time and a severity\n"
          "  --trace               show what the protocols trace through rtutils.dll\n"
          "  --check               only read the configuration, and print what it comes to\n"
          "  --show-bytes          with --check, also print protocols' raw data, secret or not\n"
          "  --reload              make the rtmhost that runs with FILE read it again\n"
          "  --stop                stop the rtmhost that runs with the same configuration\n"
          "  --install-service     register it, with these options, as the service RemoteAccess\n"
          "  --remove-service      stop and remove that service, but keep its configuration\n"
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

static bool choose(struct options *options, enum action action, struct problem *problem)
{
    if (options->action == ACTION_HELP || options->action == ACTION_VERSION)
        return true;
    if (options->action != ACTION_RUN && options->action != action)
        return fail(problem,
                    "give only one of --check, --reload, --stop and the service's options");
    options->action = action;
    return true;
}

static bool take_argument(int argument, const wchar_t *value, void *context,
                          struct problem *problem)
{
    struct options *options = context;

    switch (argument) {
    case '4':
    case '6':
        return parse_protocol(argument == '6' ? FAMILY_IPV6 : FAMILY_IPV4, value,
                              &options->run.sources.command_line, problem);
    case 'f':
        if (options->run.sources.file)
            return fail(problem, "--config is given twice");
        options->run.sources.file = value;
        return true;
    case 'l':
        if (options->run.log)
            return fail(problem, "--log is given twice");
        options->run.log = value;
        return true;
    case 't':
        options->run.trace = true;
        return SetEnvironmentVariableW(L"RTUTILS_TRACE", L"1") ||
               fail(problem, "cannot set RTUTILS_TRACE: %s", error_text(GetLastError()).text);
    case 'c':
        return choose(options, ACTION_CHECK, problem);
    case 'b':
        options->shows_bytes = true;
        return true;
    case 'r':
        return choose(options, ACTION_RELOAD, problem);
    case 's':
        return choose(options, ACTION_STOP, problem);
    case 'I':
        return choose(options, ACTION_INSTALL_SERVICE, problem);
    case 'R':
        return choose(options, ACTION_REMOVE_SERVICE, problem);
    case 'S':
        return choose(options, ACTION_SERVE, problem);
    case 'V':
        options->action = ACTION_VERSION;
        return true;
    case ARGUMENT_HELP:
        options->action = ACTION_HELP;
        return true;
    default:
        return reject_argument(value, problem);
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
        {"show-bytes", no_argument, NULL, 'b'},
        {"reload", no_argument, NULL, 'r'},
        {"stop", no_argument, NULL, 's'},
        {"log", required_argument, NULL, 'l'},
        {"install-service", no_argument, NULL, 'I'},
        {"remove-service", no_argument, NULL, 'R'},
        {"service", no_argument, NULL, 'S'},
        {"help", no_argument, NULL, ARGUMENT_HELP},
        {"version", no_argument, NULL, 'V'},
        {0},
    };

    return command_line_read(count, arguments, known, take_argument, options, problem) &&
           (options->action != ACTION_RELOAD || options->run.sources.file ||
            fail(problem, "--reload needs --config")) &&
           (!options->shows_bytes || options->action == ACTION_CHECK ||
            options->action == ACTION_HELP || fail(problem, "--show-bytes needs --check"));
}

/*
 * An ordinary exit would kill the protocols' threads, and the watchdog, and then call
 * each DllMain, which may wait for ever for a lock that a dead thread holds. And Wine's
 * server kills a process that takes half a second over an ordinary exit, which loses the status.
 */
static int end_now(int status)
{
    log_flush();
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    return status;
}

static bool check(const struct options *options)
{
    struct config *config = config_load(&options->run.sources);

    if (!config)
        return false;

    const bool valid = validate_config(config, PURPOSE_CHECK);
    if (valid && options->action == ACTION_CHECK)
        config_print(config, options->shows_bytes);
    config_free(config);
    return valid;
}

static int route(const struct run_options *options)
{
    const int status = manager_prepare(options, false);

    if (status == EXIT_USAGE)
        message(USAGE);
    return status == EXIT_SUCCESS ? manager_run(false) : status;
}

/* Returns whether an action that does not route has succeeded. */
static bool act(const struct options *options)
{
    const struct config_sources *sources = &options->run.sources;

    switch (options->action) {
    case ACTION_CHECK:
        return check(options);
    case ACTION_RELOAD:
        return instance_reload(sources);
    case ACTION_STOP:
        return instance_stop(sources);
    case ACTION_INSTALL_SERVICE:
        return (!sources->file || check(options)) && service_install(&options->run);
    case ACTION_REMOVE_SERVICE:
        return service_remove();
    default:
        output_line(options->action == ACTION_HELP ? help : "rtmhost " RTM_WINE_VERSION);
        return true;
    }
}

static int run(int count, wchar_t *arguments[])
{
    static struct options options; /* other threads read it until the process ends */
    struct problem problem;

    if (!parse_options(count, arguments, &options, &problem)) {
        message("rtmhost: %s", problem.text);
        message(USAGE);
        return EXIT_USAGE;
    }

    /* A DLL that cannot be loaded must not raise a dialog that nobody will see. */
    SetErrorMode(SEM_FAILCRITICALERRORS);
    if (options.action == ACTION_RUN)
        return route(&options.run);
    if (options.action == ACTION_SERVE)
        return service_run(&options.run);
    return output_finish("rtmhost", act(&options));
}

int wmain(int count, wchar_t *arguments[])
{
    return end_now(run(count, arguments));
}
