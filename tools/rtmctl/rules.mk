RTMCTL_SHARED = tools/rtm-run/printable.c $(addprefix tools/common/,prefix.c prefix_text.c text.c)
RTMCTL        = $(wildcard tools/rtmctl/*.c) $(RTMCTL_SHARED)

$(foreach variant,native sanitize fuzz,\
    $(eval $(OBJ)/$(variant)/tools/rtmctl/%.o: INCLUDES = -Iinclude -Idll -D_GNU_SOURCE))

$(BUILD)/native/rtmctl: $(call objects,native,$(RTMCTL))
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS) -ljson-c

$(BUILD)/sanitize/rtmctl: $(call objects,sanitize,$(RTMCTL))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS) -ljson-c

PRODUCTS += $(BUILD)/native/rtmctl
