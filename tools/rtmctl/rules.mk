RTMCTL_SHARED = $(LINUX_COMMON) $(call lib,base/array)
RTMCTL        = $(wildcard tools/rtmctl/*.c) $(RTMCTL_SHARED)

$(BUILD)/native/rtmctl: $(call objects,native,$(RTMCTL))
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS) -ljson-c

$(BUILD)/sanitize/rtmctl: $(call objects,sanitize,$(RTMCTL))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS) -ljson-c

PRODUCTS += $(BUILD)/native/rtmctl
