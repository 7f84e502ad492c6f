IPHELPER_SHARED = tests/api/iphelper/addresses.c
IPHELPER_TESTS  = $(wildcard tests/api/iphelper/*.c) $(wildcard tests/harness/win32/*.c) \
                  $(patsubst %,tests/harness/%.c,catalogue expect guard)
IPHELPER_CLIENT = $(wildcard tests/api/iphelper/win32/client*.c) $(IPHELPER_SHARED) tests/harness/thread_count.c
IPHELPER_PROGRAMS = iphelper.exe iph-client.exe iph-vpn.exe iph-restless.exe

# They are clients of MinGW's stock headers and import library.
define iphelper_rules
$(BUILD)/$(1)/iphelper.exe:        $(call objects,$(1),$(IPHELPER_TESTS))
$(BUILD)/$(1)/iph-client.exe: $(call objects,$(1),$(IPHELPER_CLIENT))
$(BUILD)/$(1)/iph-vpn.exe:    $(call objects,$(1),tests/api/iphelper/win32/vpn.c $(IPHELPER_SHARED))
$(BUILD)/$(1)/iph-restless.exe: $(call objects,$(1),tests/api/iphelper/win32/restless.c)
$(addprefix $(BUILD)/$(1)/,$(IPHELPER_PROGRAMS)):
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS) -liphlpapi -lws2_32 -lntdll

$(OBJ)/$(1)/tests/api/iphelper/%.o: INCLUDES = -Itests -Itests/harness/win32
endef
$(foreach arch,$(ARCHS),$(eval $(call iphelper_rules,$(arch))))

ALL_SUITES    += iphelper
NEEDS_iphelper = $(call on_both,iphlpapi.dll $(IPHELPER_PROGRAMS)) $(BUILD)/native/rtm-run $(BUILD)/sanitize/rtm-run \
                 $(BUILD)/native/rtmctl

$(BUILD)/fuzz/helper_input: $(call objects,fuzz,dll/iphlpapi/machine/proc_text.c $(call lib,net/prefix wire/helper wire/table wire/wire))
