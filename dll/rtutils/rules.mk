# rtutils.dll and mprapi.dll, which stand beside rtmhost.exe in place of Wine's.

$(OBJ)/x86_64/%.def: def/%.def | $(AFTER_DEPS)
	$(call step,DEF) cp $< $@

$(OBJ)/i686/%.def: def/%.def $(wildcard include/*.h dll/rtutils/include/*.h) $(SCRIPTS)/decorate-def.sh | $(AFTER_DEPS)
	$(call step,DEF) $(SCRIPTS)/decorate-def.sh i686-w64-mingw32- $< >$@

# $(call companion_rules,ARCH,NAME,SOURCES,LIBRARIES)
define companion_rules
$(BUILD)/$(1)/$(2).dll: $(call objects,$(1),$(3)) $(OBJ)/$(1)/$(2).def
	$$(call step,LINK) $$(CC_$(1)) -shared $$(CFLAGS) $$(WINDOWS_LINK) -Wl,--kill-at -o $$@ $$(INPUTS) $(4)

$(BUILD)/$(1)/lib$(2).a: $(OBJ)/$(1)/$(2).def $(SCRIPTS)/import-names.sh
	$$(call step,IMPLIB) $$(call import_library,$(1))

$(OBJ)/$(1)/dll/$(2)/%.o: INCLUDES = -Idll/rtutils/include
$(OBJ)/$(1)/dll/$(2)/%.o: LANGUAGE += -municode
endef
$(foreach arch,$(ARCHS),$(eval $(call companion_rules,$(arch),rtutils,$(wildcard dll/rtutils/*.c),-lntdll)))
$(foreach arch,$(ARCHS),$(eval $(call companion_rules,$(arch),mprapi,$(MPRAPI_SOURCES),$(MPRAPI_LIBRARIES))))

PRODUCTS += $(call on_both,rtutils.dll librtutils.a mprapi.dll libmprapi.a)
