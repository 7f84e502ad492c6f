/* The configuration file. docs/rtmhost.md describes its format. */
#ifndef RTMHOST_CONFIG_CONFIG_FILE_H
#define RTMHOST_CONFIG_CONFIG_FILE_H

#include "rtmhost/config/config.h"

/* Adds the file's contents to `config`. Names each bad line, and returns false if there is one. */
bool config_file_read(const wchar_t *path, struct config *config);

/* Prints a configuration in the same format. Of raw data it gives only the size, unless asked. */
void config_print(const struct config *config, bool shows_bytes);

#endif
