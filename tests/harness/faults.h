/* Making the library's allocations and thread starts fail, in a program linked with faults.c. */
#ifndef HARNESS_FAULTS_H
#define HARNESS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

/* On this thread, counting from 1: the nth and all after it, or the nth alone. */
void faults_begin(uint32_t nth);
void faults_begin_once(uint32_t nth);
/* True if any failed. */
bool faults_end(void);

/* All of them, on every thread but this one. */
void faults_on_other_threads(bool failing);
uint32_t faults_seen_on_other_threads(void);

#endif
