/* Answers a run's questions when there is no run. Every change is HELPER_NOT_ALLOWED. */
#ifndef IPHLPAPI_ALONE_H
#define IPHLPAPI_ALONE_H

#include "rows.h"

enum helper_status alone_answer(const struct helper_message *question, struct rows *rows);

#endif
