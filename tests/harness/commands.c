#include "harness/commands.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char answer[16384];

static _Noreturn void give_up(const char *reason, const char *word)
{
    fprintf(stderr, "%s: %s\n", reason, word);
    exit(EXIT_FAILURE);
}

void say(const char *format, ...)
{
    const size_t used = strlen(answer);
    va_list arguments;

    if (used + 2 >= sizeof answer)
        give_up("the answer is too long", format);
    answer[used] = ';';
    va_start(arguments, format);
    vsnprintf(answer + used + 1, sizeof answer - used - 1, format, arguments);
    va_end(arguments);
}

uint32_t number_of(const char *word)
{
    char *end;
    const uint32_t number = (uint32_t)strtoul(word, &end, strncmp(word, "0x", 2) == 0 ? 16 : 10);

    if (*end)
        give_up("not a number", word);
    return number;
}

static uint32_t carry_out(char *line, const struct verb *const tables[])
{
    const char *name = strtok(line, " \n");
    struct words words = {.count = 0};

    if (!name)
        give_up("no such verb", "an empty line");
    for (size_t i = 0; i < MAX_WORDS; i++) {
        const char *word = strtok(NULL, " \n");

        words.at[i] = word ? word : "";
        words.count += word != NULL;
    }
    if (strcmp(name, "exit") == 0)
        exit((int)number_of(words.at[0]));
    for (; *tables; tables++) {
        for (const struct verb *verb = *tables; verb->name; verb++) {
            if (strcmp(verb->name, name) == 0)
                return verb->run(&words);
        }
    }
    give_up("no such verb", name);
}

static FILE *open_fifo(const char *name, const char *suffix, const char *mode)
{
    char path[512];

    snprintf(path, sizeof path, "%s.%s", name, suffix);
    return fopen(path, mode);
}

void obey_commands(const char *name, const struct verb *const tables[])
{
    FILE *commands = open_fifo(name, "in", "rb");
    FILE *answers = open_fifo(name, "out", "r+b");
    char line[512];

    while (commands && answers && fgets(line, sizeof line, commands)) {
        answer[0] = '\0';

        const uint32_t result = carry_out(line, tables);

        fprintf(answers, "%lu%s\n", (unsigned long)result, answer);
        fflush(answers);
    }
    if (commands)
        fclose(commands);
    if (answers)
        fclose(answers);
}
