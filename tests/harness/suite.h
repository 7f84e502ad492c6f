/* Everything a file of tests needs. */
#ifndef HARNESS_SUITE_H
#define HARNESS_SUITE_H

#include "harness/catalogue.h"
#include "harness/concurrency.h"
#include "harness/events.h"
#include "harness/expect.h"
#include "harness/fixture.h"
#include "harness/observe.h"
#include "harness/prefixes.h"
#include "harness/random.h"

#endif
