/*
 * A failure gets Windows' sentence first, for programs, and then our own account, for people. A
 * success writes nothing to standard error, because programs take any text there for a failure.
 */
#include "commands.h"
#include "common/command_line.h"
#include "common/output.h"

#define REASON_HOST_BITS \
    "The specified mask parameter is invalid. (Destination & Mask) != Destination."

static const char *const usage[] = {
    "Lists and changes routes.",
    "",
    "route [-f] [-p] [-4|-6] COMMAND [DEST] [MASK mask] [GATEWAY] [METRIC n] [IF n]",
    "",
    "  PRINT     Lists the routes, or those that match",
    "  ADD       Adds a route",
    "  CHANGE    Gives a route another gateway, metric or interface",
    "  DELETE    Deletes the routes that match",
    "",
    "  -f        First deletes all but the host, loopback and multicast routes",
    "  -p        Also stores the route, for each start of rtm-run --all",
    "  -4, -6    Only IPv4, or only IPv6",
    "  DEST      An address, or ADDRESS/LENGTH. PRINT and DELETE take * and ?.",
    "  MASK      255.255.255.255 by default",
    "  METRIC    From 1 (the default) to 9999",
    "  IF        The interface's number, which PRINT lists. By default, the gateway's.",
    "",
    "  route ADD 10.8.0.0 MASK 255.255.0.0 192.0.2.1 METRIC 5",
    "  route ADD 2001:db8:8::/48 fe80::1 IF 2",
    "  route PRINT 10.*",
    "",
    "Changes need rtm-run, and last until it ends.",
};

/* Returns false. */
static bool report_failure(enum route_verb verb, const char *reason, const char *hint)
{
    static const char *const nouns[] = {
        [ROUTE_ADD] = "addition", [ROUTE_CHANGE] = "change", [ROUTE_DELETE] = "deletion"};

    if (nouns[verb])
        message("The route %s failed: %s", nouns[verb], reason);
    else if (*hint == '\0')
        hint = reason;
    if (*hint != '\0')
        message("route: %s", hint);
    return false;
}

static DWORD run_verb(const struct route_command *command, struct problem *hint)
{
    struct links links;
    DWORD status = links_read(&links);

    if (status == NO_ERROR && command->verb == ROUTE_PRINT)
        status = print_routes(command, &links);
    else if (status == NO_ERROR && command->verb == ROUTE_ADD)
        status = add_route(command, &links, hint);
    else if (status == NO_ERROR && command->verb == ROUTE_CHANGE)
        status = change_route(command, &links, hint);
    else if (status == NO_ERROR && command->verb == ROUTE_DELETE)
        status = delete_routes(command, &links, hint);
    links_free(&links);
    return status;
}

static bool run(const struct route_command *command)
{
    struct problem hint = {""};

    if (!check_ip_helper(&hint))
        return report_failure(ROUTE_NO_VERB, "", hint.text);
    if ((command->flush || command->verb != ROUTE_PRINT) && !changes_are_allowed()) {
        message("%s", reason_for(ELEVATION_REQUIRED).text);
        return report_failure(ROUTE_NO_VERB, "", HINT_NO_RUN);
    }

    DWORD status = command->flush ? flush_routes(command) : NO_ERROR;
    if (status != NO_ERROR)
        return report_failure(ROUTE_DELETE, reason_for(status).text, "");
    status = run_verb(command, &hint);
    if (status != NO_ERROR) {
        report_failure(command->verb, reason_for(status).text, hint.text);
        /* The table is as it was meant to be. */
        return (command->verb == ROUTE_ADD && status == ERROR_OBJECT_ALREADY_EXISTS) ||
               (command->verb == ROUTE_DELETE && status == ERROR_NOT_FOUND);
    }
    if (command->verb != ROUTE_PRINT)
        output_format(" OK!");
    return true;
}

static bool obey(int count, wchar_t *const arguments[])
{
    static struct words words;
    struct route_command command = {0};
    struct problem problem;

    if (count > 1 && !(arguments_to_words(count, arguments, &words, &problem) &&
                       route_command_parse(words.count, words.at, &command, &problem))) {
        const struct narrow incorrect = reason_for(ERROR_INVALID_PARAMETER);

        return report_failure(
            command.verb, has_host_bits(&command.destination) ? REASON_HOST_BITS : incorrect.text,
            problem.text);
    }
    if (count > 1 && command.verb != ROUTE_HELP)
        return run(&command);
    for (size_t i = 0; i < COUNT_OF(usage); i++)
        (count > 1 ? output_format : message)("%s", usage[i]);
    return count > 1;
}

int wmain(int count, wchar_t **arguments);

int wmain(int count, wchar_t **arguments)
{
    output_use_crlf();
    return output_finish("route", obey(count, arguments));
}
