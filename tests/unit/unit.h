/* Unit tests of the core. Each file gives one case. */
#ifndef UNIT_UNIT_H
#define UNIT_UNIT_H

#include <check.h>
#include <stdbool.h>
#include <stdint.h>

TCase *trie_tests(void);
TCase *slab_tests(void);
TCase *container_tests(void);
TCase *wheel_tests(void);
TCase *memory_tests(void);

/* From the nth on, counting from 1, this thread's allocations and thread starts fail. */
void faults_begin(uint32_t nth);
/* True if any did. */
bool faults_end(void);

#endif
