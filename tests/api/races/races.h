/* Tests of races, written like those of the conformance suite. */
#ifndef RACES_RACES_H
#define RACES_RACES_H

#include <stdatomic.h>

#include "harness/suite.h"

enum {
    RACERS = 8
};

/* That many, or three times as many with SOAK set. */
uint32_t rounds(uint32_t quick);

/* Runs the body on RACERS threads that start together, each with its number, and waits for them. */
void run_threads(void (*body)(uint32_t number));

/* Ends the fixture's entities, and expects the library's threads to end. */
void expect_no_thread_left(void);

#endif
