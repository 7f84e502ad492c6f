/*
 * The command line of a Windows tool, read by getopt_long. Three habits of Windows are added: the
 * arguments are wide strings, an option's letter case does not matter, and /? asks for help. An
 * option must be spelt out in full, so that a new one can never change what a script means.
 *
 * getopt_long keeps its state in globals, so a process reads one command line, once.
 */
#ifndef COMMON_COMMAND_LINE_H
#define COMMON_COMMAND_LINE_H

#include <getopt.h>

#include "lib/text/text.h"

enum {
    EXIT_USAGE = 2
};

/* What a handler is given, besides the `val` of one of the tool's options. */
enum {
    ARGUMENT_OPERAND = 1, /* not an option */
    ARGUMENT_HELP = 'h',  /* -h or /?; give --help this `val` too */
};

/* `value` is the operand or the option's value, as it was typed. */
typedef bool argument_handler(int argument, const wchar_t *value, void *context,
                              struct problem *problem);

/* Gives each argument to `take`, and stops at the first that is bad or that `take` refuses. */
bool command_line_read(int count, wchar_t *const arguments[], const struct option known[],
                       argument_handler *take, void *context, struct problem *problem);

/* Fills `problem` for an argument that the tool has no use for, and returns false. */
bool reject_argument(const wchar_t *argument, struct problem *problem);

/* For a program with a syntax of its own: the arguments after its name, in UTF-8. */
bool arguments_to_words(int count, wchar_t *const arguments[], struct words *words,
                        struct problem *problem);

#endif
