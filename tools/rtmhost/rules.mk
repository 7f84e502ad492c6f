# rtmhost.exe, the router manager.

RTMHOST = $(wildcard tools/rtmhost/*.c) $(COMMON)

# A command that prints the version, such as 0.1.0.
PRINT_VERSION = sed -n 's/^.define VERSION_\(MAJOR\|MINOR\|PATCH\) //p' dll/rtm.rc | paste -sd.

define rtmhost_rules
$(BUILD)/$(1)/rtmhost.exe: $(call objects,$(1),$(RTMHOST)) $(BUILD)/$(1)/librtm.a
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -municode -o $$@ $$(INPUTS) -liphlpapi -lws2_32

$(OBJ)/$(1)/tools/rtmhost/main.o: dll/rtm.rc
$(OBJ)/$(1)/tools/rtmhost/main.o: INCLUDES += -DVERSION=\"$$$$($$(PRINT_VERSION))\"
endef
$(foreach arch,$(ARCHS),$(eval $(call rtmhost_rules,$(arch))))

PRODUCTS += $(call on_both,rtmhost.exe)
