/* Answers IP Helper's questions. A verb is a row of one table, and a function. */
#ifndef RTM_RUN_IPHELPER_VERBS_H
#define RTM_RUN_IPHELPER_VERBS_H

#include "rtm-run/iphelper/helper.h"

/* Gives what is wrong with a question, or NULL. */
const char *verb_check(const struct frame *frame);
/* Whether the answer depends on the kernel's routes being in the RIB. */
bool verb_needs_routes(const struct helper_message *question);
/* Puts the answer to the client's question in its stream, unless a listing goes on. */
void verb_answer(struct client *client);
/* Gives up all that the client holds. */
void verbs_forget(struct client *client);

#endif
