/* Registering and removing the service. Both say what they did, or why they could not. */
#ifndef RTMHOST_SERVICE_SETUP_H
#define RTMHOST_SERVICE_SETUP_H

#include "rtmhost/manager.h"

/* The service will run this exe with these options. It takes the place of one that exists. */
bool service_install(const struct run_options *options);

bool service_remove(void);

/* Whether the configuration is still in the key where it is kept while the service is deleted. */
bool service_removal_is_unfinished(void);

#endif
