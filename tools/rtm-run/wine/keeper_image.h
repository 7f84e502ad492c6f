/* rtm-keeper.exe travels inside rtm-run, which is often copied alone. */
#ifndef RTM_RUN_WINE_KEEPER_IMAGE_H
#define RTM_RUN_WINE_KEEPER_IMAGE_H

#define KEEPER_FILE "rtm-keeper.exe"

/* Writes the build that suits the prefix into the folder, as KEEPER_FILE, or fails. */
void keeper_image_write(int folder);

#endif
