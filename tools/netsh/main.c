/*
 * netsh.exe runs one command, a script, or what it reads from standard input. As on Windows, each
 * outcome goes to standard output. Our own account of a failure goes to standard error.
 */
#include <stdlib.h>

#include "commands.h"

#include "common/command_line.h"
#include "common/input.h"
#include "common/output.h"
#include "lib/base/array.h"

enum {
    MAX_NESTED_SCRIPTS = 8
};

static struct netsh_script script;
static bool ending;

static bool run_file(const char *path, const struct origin *caller);

static const char *const general_help[] = {
    "netsh [-c CONTEXT] [COMMAND | -f FILE]",
    "",
    "Words can be shortened. Tags can be left out, if the values come in the order shown.",
    "",
    "In every context:",
    "  exec FILE, pushd [CONTEXT], popd, .., help, exit",
    NULL,
};

static const char *const interface_help[] = {
    "In 'interface ipv4' and 'interface ipv6':",
    "  add|set route prefix=ADDRESS/LENGTH interface=NAME|INDEX [nexthop=ADDRESS]",
    "      [siteprefixlength=N] [metric=N] [publish=no|age|yes] [validlifetime=SECONDS|infinite]",
    "      [preferredlifetime=SECONDS|infinite] [store=active|persistent]",
    "  delete route prefix= interface= [nexthop=] [store=]",
    "  set interface interface= [forwarding=enabled|disabled] [mtu=N] [metric=N|automatic]",
    "      [ignoredefaultroutes=enabled|disabled], and Windows' other options",
    "  set subinterface interface= mtu=N",
    "  set dnsservers name= [source=dhcp|static] [address=ADDRESS|none]",
    "      [register=none|primary|both]",
    "  add dnsservers name= address= [index=N]",
    "  delete dnsservers name= address=ADDRESS|all",
    "  delete neighbors|destinationcache [name=]",
    "  show route [level=normal] [store=]",
    "  show interfaces|subinterfaces|addresses|dnsservers [name=]",
    "In 'interface ipv4':",
    "  set address name= [source=dhcp|static] [address=] [mask=] [gateway=ADDRESS|none]",
    "      [gwmetric=N]",
    "  add address name= [address=] [mask=] [type=unicast] [gateway=] [gwmetric=]",
    "      [validlifetime=] [preferredlifetime=] [skipassource=true|false]",
    "  delete address name= [address=] [gateway=ADDRESS|all]",
    "  add|set|delete|show winsservers, as for dnsservers",
    "  delete arpcache [name=]",
    "  show config [name=]",
    "In 'interface ipv6':",
    "  add|set address interface= address=ADDRESS[/LENGTH] [type=unicast] [validlifetime=]",
    "      [preferredlifetime=] [store=] [skipassource=]",
    "  delete address interface= address=",
    "In 'interface':",
    "  set interface name= [admin=enabled|disabled] [connect=connected|disconnected] [newname=]",
    "  show interface [name=]",
    NULL,
};

static const char *const firewall_help[] = {
    "In 'advfirewall', 'firewall' and 'http':",
    "  Wine has no firewall. A command that allows or deletes something succeeds,",
    "  and one that would block something fails.",
    NULL,
};

static const char *const routing_help[] = {
    "In 'routing ip', for rtmhost:",
    "  add|set persistentroute dest=ADDRESS mask=MASK name=INTERFACE [nhop=ADDRESS]",
    "      [proto=static|nondod] [preference=N] [metric=N] [view=both]",
    "  add|set rtmroute dest= mask= name= [nhop=] [preference=] [metric=] [view=]",
    "  delete persistentroute|rtmroute dest= mask= name= [nhop=]",
    "  add|set preferenceforprotocol proto=NAME|ID preflevel=N",
    "  delete preferenceforprotocol proto=",
    "  show persistentroutes [name=]",
    "  show rtmroutes|rtmdestinations|preferenceforprotocol",
    NULL,
};

static void print_section(const char *const lines[])
{
    for (; *lines; lines++)
        output_format("%s", *lines);
    output_line("");
}

/* Names every command that there is in the context, and in those below it. */
static void print_help(enum netsh_context context)
{
    print_section(general_help);
    if (context <= NETSH_IPV6 || context == NETSH_ELSEWHERE)
        print_section(interface_help);
    if (context == NETSH_ROOT || context == NETSH_ROUTING || context == NETSH_ROUTING_IP)
        print_section(routing_help);
    if (context == NETSH_ROOT || context >= NETSH_ADVFIREWALL)
        print_section(firewall_help);
}

/* Returns false. */
static bool reject(const struct origin *origin, const char *text)
{
    output_format("%s", reason_for(ERROR_INVALID_PARAMETER).text);
    explain(origin, text);
    return false;
}

static bool reject_command(const struct origin *origin, const struct netsh_command *command,
                           const struct problem *problem)
{
    if (command->verb == NETSH_UNKNOWN) {
        output_format("%s", problem->text);
        explain(origin, "this netsh has only the commands that 'netsh help' lists");
    } else {
        reject(origin, problem->text);
    }
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_NESTED_SCRIPTS limits it. */
static bool run_words(size_t count, const char *const words[], const struct origin *origin)
{
    struct netsh_command command;
    struct problem problem;
    const bool is_understood = netsh_parse(&script, count, words, &command, &problem);

    if (is_understood &&
        (command.verb == NETSH_NOTHING || (origin->file && ahead_take(&command, origin))))
        return true;
    ahead_send();
    if (!is_understood)
        return reject_command(origin, &command, &problem);
    ending = command.verb == NETSH_EXIT;
    if (command.verb == NETSH_EXEC)
        return run_file(command.given[NETSH_FILE], origin);
    if (command.verb == NETSH_HELP)
        print_help(command.context);
    if (command.verb == NETSH_HELP || ending)
        return true;
    if (command.skipped) {
        fail(&problem, "warning: the unknown option '%.60s' is skipped", command.skipped);
        explain(origin, problem.text);
    }
    return dispatch(&command, origin);
}

static void show_prompt(void)
{
    const char *context = netsh_context_name(script.context);

    prompt(*context != '\0' ? "netsh " : "netsh");
    prompt(context);
    prompt(">");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool run_input(struct input *input, struct origin origin)
{
    struct {
        struct line_reader reader;
        struct words words;
    } *state = allocate_zeroed(sizeof *state);
    enum line_status status = LINE_READ;
    struct problem problem;
    bool faultless = true;

    input->before_read = ahead_send;
    line_reader_start(&state->reader, &input->source);
    while (!ending && status != LINE_END && status != LINE_UNREADABLE) {
        if (input->is_console)
            show_prompt();
        status = line_reader_next(&state->reader, &problem);
        origin.line = state->reader.number;
        if (status == LINE_READ && origin.depth > 0 && !check_is_text(state->reader.line, &problem))
            status = LINE_UNREADABLE;
        if (status == LINE_READ) {
            words_split(state->reader.line, DIALECT_WINDOWS, &state->words);
            faultless &= run_words(state->words.count, state->words.at, &origin);
        } else if (status != LINE_END) {
            ahead_send();
            faultless = reject(&origin, problem.text);
        }
    }
    free(state);
    return ahead_finish() && faultless;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool run_file(const char *path, const struct origin *caller)
{
    struct problem problem;
    struct problem whole;
    struct input input;

    /* Going on would let a script that runs itself twice take exponential time. */
    ending = caller->depth == MAX_NESTED_SCRIPTS;
    if (ending)
        fail(&problem, "scripts are nested more than %d deep", MAX_NESTED_SCRIPTS);
    if (ending || !input_open_named(&input, path, &problem)) {
        fail(&whole, "%s: %s", path, problem.text);
        return reject(caller, whole.text);
    }

    const bool faultless = run_input(&input, (struct origin){path, 0, caller->depth + 1});
    input_close(&input);
    return faultless;
}

/* The context may be one quoted argument, or several. */
static bool enter_context(const char *name, const struct origin *origin)
{
    static struct words words;
    struct netsh_command command;
    struct problem problem;

    words_split(name, DIALECT_WINDOWS, &words);
    if (!netsh_parse(&script, words.count, words.at, &command, &problem))
        return reject_command(origin, &command, &problem);
    return command.verb == NETSH_NOTHING || reject(origin, "-c takes the name of a context");
}

static bool is_context_word(const char *word)
{
    struct netsh_script trial = script;
    struct netsh_command command;
    struct problem problem;

    return netsh_parse(&trial, 1, &word, &command, &problem) && trial.context > script.context;
}

static bool obey(const struct words *words)
{
    const struct origin origin = {0};
    const char *file = NULL;
    size_t next = 0;

    while (next < words->count && word_is_among(words->at[next], "-c /c -f /f")) {
        const bool is_file = to_lower(words->at[next++][1]) == 'f';

        if (next == words->count || (is_file && file))
            return reject(&origin, is_file ? "-f takes one file" : "-c takes a context");
        if (is_file) {
            file = words->at[next++];
            continue;
        }
        do {
            if (!enter_context(words->at[next++], &origin))
                return false;
        } while (next < words->count && is_context_word(words->at[next]));
    }
    if (file && next < words->count)
        return reject(&origin, "give a command or -f, and not both");
    if (file)
        return run_file(file, &origin);
    if (next == words->count) {
        struct input input;

        input_open_standard(&input);
        return run_input(&input, (struct origin){.file = input.is_console ? NULL : "input"});
    }

    /* A context's name alone is answered with its commands. */
    const enum netsh_context before = script.context;
    const bool succeeded = run_words(words->count - next, &words->at[next], &origin);
    if (succeeded && script.context != before && !word_is(words->at[next], "exec"))
        print_help(script.context);
    return succeeded;
}

int wmain(int count, wchar_t **arguments);

int wmain(int count, wchar_t **arguments)
{
    static struct words words;
    struct problem problem;

    output_use_crlf();
    return output_finish("netsh", arguments_to_words(count, arguments, &words, &problem)
                                      ? obey(&words)
                                      : reject(&(struct origin){0}, problem.text));
}
