/*
 * The command loop of a puppet: a test program that a script orders about, through puppets.sh.
 *
 * The puppet NAME reads one command a line from the FIFO NAME.in. A command is a verb and its
 * words. Each gets one line on NAME.out: the verb's result as a number, and then each line that the
 * verb said, after a ";". Every puppet knows "exit STATUS", and an unknown verb ends it.
 */
#ifndef TESTS_HARNESS_COMMANDS_H
#define TESTS_HARNESS_COMMANDS_H

#include <stddef.h>
#include <stdint.h>

enum {
    MAX_WORDS = 40
};

/* The words after the verb. Those past the count are empty. */
struct words {
    const char *at[MAX_WORDS];
    size_t count;
};

struct verb {
    const char *name;
    uint32_t (*run)(const struct words *words);
};

/*
 * Each table ends with a verb that has no name, and the list of tables with NULL. Returns only if
 * the FIFOs cannot be opened or read.
 */
void obey_commands(const char *name, const struct verb *const tables[]);

/* Adds a line to the answer. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

/* Decimal, or hexadecimal after "0x". An empty word is 0, and any other word ends the puppet. */
uint32_t number_of(const char *word);

#endif
