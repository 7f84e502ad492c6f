/* Settings by name, as rtmsettings.h offers them to a router manager. */
#ifndef RIP_WORDS_H
#define RIP_WORDS_H

#include "../../include/rtmsettings.h"
#include "settings.h"

/* Lists that end with NULL. A word stands for its position, or a source for the bit there. */
extern const char *const mode_words[];      /* from MODE_ACTIVE */
extern const char *const log_words[];       /* from LOG_ERRORS */
extern const char *const algorithm_words[]; /* from KEYED_MD5 */
extern const char *const source_words[];
extern const char *const direction_words[];
extern const char *const action_words[];

/* Sets *line to the number of the line at fault. A fault quotes no word: any might be a secret. */
Fault words_read(Scope scope, const RTM_SETTINGS_LINE *lines, size_t count, Settings *settings,
                 uint32_t *line);

#endif
