#include <stdio.h>
#include <stdlib.h>

#include "bench/meters.h"

double lap(double *start, uint32_t count)
{
    const double previous = *start;

    *start = seconds_now();
    return (*start - previous) * 1e9 / count;
}

void print_figure(const char *row, const char *column, double value)
{
    printf("%s\t%s\t%.3f\n", row, column, value);
}

void must_hold(bool right, const char *what)
{
    if (right)
        return;
    fprintf(stderr, "wrong answer: %s\n", what);
    exit(EXIT_FAILURE);
}
