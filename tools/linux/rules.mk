# What rtm-run and rtmctl share.
LINUX_COMMON = $(wildcard tools/linux/*.c) $(call lib,net/prefix net/prefix_text text/printable text/text wire/control wire/wire)

$(foreach variant,native sanitize fuzz,$(foreach folder,linux rtm-run rtmctl,\
    $(eval $(OBJ)/$(variant)/tools/$(folder)/%.o: private INCLUDES = -Iinclude -D_GNU_SOURCE)))

# $(call linux_program,NAME,SOURCES,LIBRARIES) is built as it ships, and with sanitizers.
define linux_program
$(BUILD)/native/$(1): $(call objects,native,$(2))
$(BUILD)/sanitize/$(1): $(call objects,sanitize,$(2))
$(BUILD)/native/$(1) $(BUILD)/sanitize/$(1):
	$$(call step,LINK) $$(CC_$$(notdir $$(@D))) $$(CFLAGS) -o $$@ $$(INPUTS) $(3)
PRODUCTS += $(BUILD)/native/$(1)
endef
