# The protocol DLLs and the client that test rtmhost, built against MinGW's stock headers.

ALL_SUITES += rtmhost
NEEDS_rtmhost = $(call on_both,rtm.dll rtmsh.exe rtmhost.exe rtutils.dll mprapi.dll rip.dll iphlpapi.dll \
                    $(addprefix rtmhost-tests/,admin.exe recorder.dll fussy.dll neighbour.dll companions.exe)) \
                $(filter %/rtm-run,$(PRODUCTS))

define rtmhost_test_rules
$(OBJ)/$(1)/tests/programs/rtmhost/%.o: INCLUDES = -Idll/rtutils/include -Itests

$(OBJ)/$(1)/tests/programs/rtmhost/messages.o: tests/programs/rtmhost/win32/messages.mc | $(AFTER_DEPS)
	$$(call step,MC) $(1)-w64-mingw32-windmc -h $$(@D) -r $$(@D) $$<
	$$(Q)$(1)-w64-mingw32-windres -I $$(@D) $$(@D)/messages.rc $$@

$(BUILD)/$(1)/rtmhost-tests/neighbour.dll: $(OBJ)/$(1)/tests/programs/rtmhost/win32/neighbour.o
	$$(call step,LINK) $$(CC_$(1)) -shared $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$^

$(BUILD)/$(1)/rtmhost-tests/recorder.dll: $(call objects,$(1),$(wildcard tests/programs/rtmhost/win32/recorder*.c)) $(BUILD)/$(1)/librtm.a
	$$(call step,LINK) $$(CC_$(1)) -shared $$(CFLAGS) $$(WINDOWS_LINK) -Wl,--kill-at -o $$@ $$(INPUTS) -lws2_32

$(BUILD)/$(1)/rtmhost-tests/admin.exe: $(call objects,$(1),tests/programs/rtmhost/win32/admin.c dll/lib/router/block.c)
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS)

# With no --kill-at, as a careless author would. MinGW's libraries supply the names that ours lack.
$(BUILD)/$(1)/rtmhost-tests/fussy.dll: $(OBJ)/$(1)/tests/programs/rtmhost/win32/fussy.o \
        $(addprefix $(BUILD)/$(1)/,rtmhost-tests/neighbour.dll librtm.a librtutils.a)
	$$(call step,LINK) $$(CC_$(1)) -shared $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$^ -lws2_32 -lmprapi -lrtutils

$(BUILD)/$(1)/rtmhost-tests/companions.exe: $(addprefix $(OBJ)/$(1)/tests/programs/rtmhost/,win32/companions.o messages.o) \
        $(addprefix $(BUILD)/$(1)/,librtutils.a libmprapi.a)
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS) -lws2_32
endef
$(foreach arch,$(ARCHS),$(eval $(call rtmhost_test_rules,$(arch))))

# Clients of mprapi.dll. Like a vendor's, they link with MinGW's own import library.
SOAK_SUITES   += rtmhost
NEEDS_rtmhost += $(call on_both,rip.dll $(addprefix rtmhost-tests/,installer.exe administer.exe mpr_checks.exe))

define mprapi_client_rules
$(BUILD)/$(1)/rtmhost-tests/$(2).exe: $(call objects,$(1),$(wildcard tests/programs/rtmhost/win32/$(2)*.c))
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS) -lmprapi
endef
$(foreach arch,$(ARCHS),$(foreach client,installer administer mpr_checks,\
    $(eval $(call mprapi_client_rules,$(arch),$(client)))))

$(BUILD)/fuzz/info_block: $(call objects,fuzz,dll/lib/router/block.c)
