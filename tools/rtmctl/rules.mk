RTMCTL_SHARED = $(call lib,net/prefix net/prefix_text text/printable text/text wire/control wire/wire)
RTMCTL        = $(wildcard tools/rtmctl/*.c) $(RTMCTL_SHARED)

$(foreach variant,native sanitize fuzz,\
    $(eval $(OBJ)/$(variant)/tools/rtmctl/%.o: INCLUDES = -Iinclude -D_GNU_SOURCE))

$(BUILD)/native/rtmctl: $(call objects,native,$(RTMCTL))
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS) -ljson-c

$(BUILD)/sanitize/rtmctl: $(call objects,sanitize,$(RTMCTL))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS) -ljson-c

PRODUCTS += $(BUILD)/native/rtmctl
