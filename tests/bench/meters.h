/* What the benchmark reads from the system. */
#ifndef BENCH_METERS_H
#define BENCH_METERS_H

double seconds_now(void);
double resident_bytes(void);

#endif
