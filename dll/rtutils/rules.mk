# rtutils.dll and mprapi.dll, which stand beside rtmhost.exe in place of Wine's.

RTUTILS = $(wildcard dll/rtutils/*.c) $(call lib,os/win32_thread)
MPRAPI  = $(wildcard dll/mprapi/*.c) $(call lib,router/admin router/block router/links router/registry)

# $(call companion_rules,ARCH,NAME,SOURCES,LIBRARIES)
define companion_rules
$(BUILD)/$(1)/$(2).dll: $(call objects,$(1),$(3)) $(OBJ)/$(1)/$(2).def
	$$(call step,LINK) $$(CC_$(1)) -shared $$(CFLAGS) $$(WINDOWS_LINK) -Wl,--kill-at -o $$@ $$(INPUTS) $(4)

$(BUILD)/$(1)/lib$(2).a: $(OBJ)/$(1)/$(2).def $(SCRIPTS)/import-names.sh
	$$(call step,IMPLIB) $$(call import_library,$(1))

$(OBJ)/$(1)/dll/$(2)/%.o: INCLUDES = -Idll/rtutils/include
$(OBJ)/$(1)/dll/$(2)/%.o: LANGUAGE += -municode
endef
$(foreach arch,$(ARCHS),$(eval $(call companion_rules,$(arch),rtutils,$(RTUTILS),-lntdll)))
$(foreach arch,$(ARCHS),$(eval $(call companion_rules,$(arch),mprapi,$(MPRAPI),-liphlpapi)))

PRODUCTS += $(call on_both,rtutils.dll librtutils.a mprapi.dll libmprapi.a)
