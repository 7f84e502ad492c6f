#ifndef RACES_WIN32_GROUP_MANAGER_H
#define RACES_WIN32_GROUP_MANAGER_H

/* Loads the DLL, makes one of every object of the group manager, and frees the DLL. */
void free_with_the_group_manager_in_use(void);

#endif
