# What rtm-run and rtmctl share.
LINUX_COMMON = $(wildcard tools/linux/*.c) $(call lib,net/prefix net/prefix_text text/printable text/text wire/control wire/wire)

$(foreach variant,native sanitize fuzz,$(foreach folder,linux rtm-run rtmctl,\
    $(eval $(OBJ)/$(variant)/tools/$(folder)/%.o: private INCLUDES = -Iinclude -D_GNU_SOURCE)))
