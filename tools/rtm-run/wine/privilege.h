/* rtm-run keeps CAP_NET_ADMIN, and the program does not get it. */
#ifndef RTM_RUN_WINE_PRIVILEGE_H
#define RTM_RUN_WINE_PRIVILEGE_H

#include <stdbool.h>

/* Under sudo, becomes the user who called it, with that one capability. Comes before all else. */
void privilege_reduce(void);
/* In a child, gives the capability up so that running a program cannot bring it back. Sets errno.
 */
bool privilege_drop(void);

#endif
