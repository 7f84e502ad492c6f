/* The part of Check that the suite uses, for MinGW, which has no Check. */
#ifndef HARNESS_WIN32_CHECK_H
#define HARNESS_WIN32_CHECK_H

/* Prints the message under the running test's name, and ends the process that runs it. */
__attribute__((format(printf, 1, 2))) _Noreturn void ck_abort_msg(const char *format, ...);

#endif
