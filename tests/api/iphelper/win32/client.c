/*
 * iph-client.exe NAME: makes the calls that the lines of NAME.in ask for.
 *
 * Each gets one line in NAME.out: the call's result as a number, and then each line of what it
 * gave after a ";". What the client hears goes to standard output.
 */
#include "client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char answer[16384];

void say(const char *format, ...)
{
    const size_t used = strlen(answer);
    va_list arguments;

    if (used + 2 >= sizeof answer)
        abort();
    answer[used] = ';';
    va_start(arguments, format);
    vsnprintf(answer + used + 1, sizeof answer - used - 1, format, arguments);
    va_end(arguments);
}

ULONG number_of(const char *word)
{
    return strtoul(word, NULL, 10);
}

ADDRESS_FAMILY family_of(const char *word)
{
    if (!*word)
        return AF_UNSPEC;
    return *word == '4' ? AF_INET : AF_INET6;
}

static const struct verb *find_verb(const struct verb *verbs, const char *name)
{
    while (verbs->name && strcmp(verbs->name, name) != 0)
        verbs++;
    return verbs->name ? verbs : NULL;
}

static DWORD carry_out(char *line)
{
    const char *name = strtok(line, " \n");
    struct words words;

    for (size_t i = 0; i < ARRAYSIZE(words.at); i++) {
        const char *word = strtok(NULL, " \n");

        words.at[i] = word ? word : "";
    }
    if (!name || strcmp(name, "exit") == 0)
        exit((int)number_of(words.at[0]));

    const struct verb *verb = find_verb(route_verbs, name);

    if (!verb)
        verb = find_verb(machine_verbs, name);
    if (!verb) {
        fprintf(stderr, "no such verb: %s\n", name);
        exit(EXIT_FAILURE);
    }
    return verb->run(&words);
}

static FILE *open_string(const char *name, const char *suffix, const char *mode)
{
    char path[MAX_PATH];

    snprintf(path, sizeof path, "%s.%s", name, suffix);

    FILE *file = fopen(path, mode);

    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

int main(int count, char **arguments)
{
    if (count != 2)
        return EXIT_FAILURE;

    FILE *in = open_string(arguments[1], "in", "rb");
    FILE *out = open_string(arguments[1], "out", "ab");
    char line[256];

    while (fgets(line, sizeof line, in)) {
        answer[0] = '\0';

        const DWORD status = carry_out(line);

        fprintf(out, "%lu%s\n", status, answer);
        fflush(out);
    }
    return EXIT_FAILURE;
}
