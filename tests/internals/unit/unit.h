/* Unit tests of the core. Each file gives one case. */
#ifndef UNIT_UNIT_H
#define UNIT_UNIT_H

#include <check.h>
#include <stdbool.h>
#include <stdint.h>

#include "harness/faults.h"

TCase *trie_tests(void);
TCase *slab_tests(void);
TCase *container_tests(void);
TCase *wheel_tests(void);

#endif
