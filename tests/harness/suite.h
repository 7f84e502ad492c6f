/* Everything a file of tests needs. */
#ifndef CONFORMANCE_SUITE_H
#define CONFORMANCE_SUITE_H

#include "../support/random.h"
#include "catalogue.h"
#include "concurrency.h"
#include "events.h"
#include "expect.h"
#include "fixture.h"
#include "observe.h"
#include "prefixes.h"

#endif
