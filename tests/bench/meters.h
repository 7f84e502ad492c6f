/* What the benchmark reads from the system, and how it reports. */
#ifndef BENCH_METERS_H
#define BENCH_METERS_H

#include <stdbool.h>
#include <stdint.h>

double seconds_now(void);
double resident_bytes(void);

/* Nanoseconds for each of `count` operations since *start, which it moves to now. */
double lap(double *start, uint32_t count);
/* One line for tabulate.awk. */
void print_figure(const char *row, const char *column, double value);
/* Ends the program if the table gave a wrong answer. */
void must_hold(bool right, const char *what);

#endif
