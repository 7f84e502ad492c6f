# Getting the products to users: into a Wine prefix, into a developer's folders, into an archive.

PREFIX = /usr/local
ROUTER =

ifneq ($(filter-out 0 1,$(ROUTER)),)
$(error ROUTER must be 1 or 0)
endif

# The files of install.sh's set "router". It knows them for ours by their version resources.
ROUTER_FILES = rtmhost.exe rtutils.dll mprapi.dll rip.dll

define version_rules
$(OBJ)/$(1)/version-%.o: tools/release/version.rc include/rtmversion.h | $(AFTER_DEPS)
	$$(call step,RC) $(1)-w64-mingw32-windres -DFILE_NAME=$$* -DFILE_TYPE=VFT_$$(if $$(filter %.exe,$$*),APP,DLL) $$< $$@

$(ROUTER_FILES:%=$(BUILD)/$(1)/%): $(BUILD)/$(1)/%: $(OBJ)/$(1)/version-%.o
endef
$(foreach arch,$(ARCHS),$(eval $(call version_rules,$(arch))))

.PHONY: install uninstall install-dev uninstall-dev dist

install: $(DLLS) $(if $(filter 1,$(ROUTER)),$(call on_both,$(ROUTER_FILES)))
	$(Q)tools/release/install.sh $(if $(filter 1,$(ROUTER)),--router) --from $(BUILD) $(call setting,WINEPREFIX)

uninstall:
	$(Q)tools/release/install.sh --uninstall $(call setting,WINEPREFIX)

install-dev: $(call on_both,rtm.dll librtm.a librtutils.a libmprapi.a) $(BUILD)/native/librtm.a
install-dev uninstall-dev:
	$(Q)tools/release/install-dev.sh $@ $(call setting,PREFIX) $(call setting,DESTDIR)

dist: all
	$(Q)tools/release/dist.sh $(PRODUCTS:$(BUILD)/%=%)
