/* Settings as the lines that words.c would read, but without their secrets. */
#ifndef RIP_DESCRIBE_H
#define RIP_DESCRIBE_H

#include "words.h"

typedef struct {
    RTM_SETTINGS_WRITER write;
    void *context; /* the manager's own */
} Writer;

void describe_settings(const Settings *settings, const Writer *writer);

#endif
