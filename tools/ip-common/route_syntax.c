/* Options may stand anywhere. The other words are the verb, the destination, and what follows. */
#include "route_syntax.h"

#include <string.h>

/* The words of a command, sorted out but not yet read. */
struct parts {
    const char *destination;
    const char *gateway;
    const char *mask;
    const char *metric;
    const char *interface_index;
};

static bool is_option(const char *word)
{
    return word[0] == '-' || word[0] == '/';
}

static bool take_option(const char *word, struct route_command *command, struct problem *problem)
{
    const char *name = &word[1];

    if (word_is(name, "f"))
        command->flush = true;
    else if (word_is(name, "p"))
        command->persistent = true;
    else if (word_is_among(name, "4 6"))
        command->only[*name == '4' ? FAMILY_IPV4 : FAMILY_IPV6] = true;
    else if (word_is_among(name, "? h -help"))
        command->verb = ROUTE_HELP;
    else
        return fail(problem, "unknown option '%.60s'", word);
    return true;
}

static enum route_verb verb_named(const char *word)
{
    static const char *const names[] = {[ROUTE_HELP] = "help",
                                        [ROUTE_PRINT] = "print",
                                        [ROUTE_ADD] = "add",
                                        [ROUTE_CHANGE] = "change",
                                        [ROUTE_DELETE] = "delete del"};

    for (enum route_verb verb = ROUTE_HELP; verb < COUNT_OF(names); verb++) {
        if (word_is_among(word, names[verb]))
            return verb;
    }
    return ROUTE_NO_VERB;
}

/* Where the value that follows this keyword goes, or NULL if the word is no keyword. */
static const char **part_after(const char *word, struct parts *parts)
{
    if (word_is(word, "mask"))
        return &parts->mask;
    if (word_is(word, "metric"))
        return &parts->metric;
    return word_is(word, "if") ? &parts->interface_index : NULL;
}

static bool sort_words(size_t count, const char *const words[], struct route_command *command,
                       struct parts *parts, struct problem *problem)
{
    bool after_verb = false;

    for (size_t i = 0; i < count; i++) {
        const char **part = part_after(words[i], parts);

        if (is_option(words[i])) {
            if (!take_option(words[i], command, problem))
                return false;
        } else if (!after_verb) {
            if (verb_named(words[i]) == ROUTE_NO_VERB)
                return fail(problem, "'%.60s' is not print, add, change or delete", words[i]);
            after_verb = true;
        } else if (part) {
            if (*part || i + 1 == count)
                return fail(problem, "'%s' %s", words[i], *part ? "is repeated" : "needs a value");
            *part = words[++i];
        } else if (parts->gateway) {
            return fail(problem, "unexpected '%.60s' after the gateway", words[i]);
        } else {
            *(parts->destination ? &parts->gateway : &parts->destination) = words[i];
        }
    }
    return true;
}

static bool is_pattern(const char *word, const struct route_command *command)
{
    return (command->verb == ROUTE_PRINT || command->verb == ROUTE_DELETE) && strpbrk(word, "*?");
}

static bool read_destination(const struct parts *parts, struct route_command *command,
                             struct problem *problem)
{
    const char *word = parts->destination;

    if (!word) {
        return (command->verb == ROUTE_PRINT && !parts->mask) ||
               fail(problem, "the destination is missing");
    }
    command->has_destination = true;
    if (is_pattern(word, command)) {
        command->destination_pattern = word;
        word = "0.0.0.0";
    }
    command->has_length = parts->mask || strchr(word, '/');
    return parts->mask ? prefix_parse_masked(word, parts->mask, &command->destination, problem)
                       : prefix_parse(word, &command->destination, problem);
}

static bool read_interface(const char *word, struct route_command *command, struct problem *problem)
{
    return parse_decimal(word, &command->interface_index) ||
           parse_number_or_hex(word, "", &command->interface_index, problem) ||
           fail(problem, "'%.60s' is not an interface's number, such as 12 or 0xc", word);
}

/* An IPv6 gateway may name its interface, as in fe80::1%12. */
static bool read_gateway(const char *word, struct route_command *command, struct problem *problem)
{
    const char *zone;

    command->has_gateway = true;
    if (is_pattern(word, command)) {
        command->gateway_pattern = word;
        return true;
    }
    if (!address_parse_zoned(word, &command->gateway, &zone, problem) ||
        (zone && !read_interface(zone, command, problem)))
        return false;
    return command->destination_pattern || command->gateway.family == command->destination.family ||
           fail(problem, "the gateway %s is not of the destination's family", word);
}

static bool read_metric(const char *word, struct route_command *command, struct problem *problem)
{
    return (parse_number(word, "", ROUTE_MAX_METRIC, &command->metric, problem) &&
            command->metric > 0) ||
           fail(problem, "the metric must be from 1 to %d, not '%.60s'", ROUTE_MAX_METRIC, word);
}

static bool check_whole(const struct route_command *command, struct problem *problem)
{
    const bool is_ipv4 = command->destination.family == FAMILY_IPV4;

    if (command->has_destination && !command->destination_pattern &&
        command->only[is_ipv4 ? FAMILY_IPV6 : FAMILY_IPV4] &&
        !command->only[command->destination.family])
        return fail(problem, "the destination is not an %s address", is_ipv4 ? "IPv6" : "IPv4");
    if (command->verb == ROUTE_ADD && !command->has_gateway && command->interface_index == 0)
        return fail(problem, "the gateway is missing");
    return true;
}

bool route_command_parse(size_t count, const char *const words[], struct route_command *command,
                         struct problem *problem)
{
    struct parts parts = {0};
    size_t first = 0;

    while (first < count && is_option(words[first]))
        first++;
    *command = (struct route_command){.verb = verb_named(first < count ? words[first] : "")};
    if (!sort_words(count, words, command, &parts, problem))
        return false;
    if (command->verb == ROUTE_HELP)
        return true;
    if (command->verb == ROUTE_NO_VERB)
        return command->flush || fail(problem, "expected print, add, change or delete");
    return read_destination(&parts, command, problem) &&
           (!parts.gateway || read_gateway(parts.gateway, command, problem)) &&
           (!parts.metric || read_metric(parts.metric, command, problem)) &&
           (!parts.interface_index || read_interface(parts.interface_index, command, problem)) &&
           check_whole(command, problem);
}

/* Only the latest star is ever tried again, so the work is at most the product of the lengths. */
bool wildcard_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;

    while (*text != '\0') {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?' || to_lower(*pattern) == to_lower(*text)) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}
