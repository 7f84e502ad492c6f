# Getting the products to users: into a Wine prefix, into a developer's folders, into an archive
# or a package.

PREFIX = /usr/local
ROUTER =
IP_HELPER =
TUNNEL =

$(foreach set,ROUTER IP_HELPER TUNNEL,$(if $(filter-out 0 1,$($(set))),$(error $(set) must be 1 or 0)))

# The files of rtm-install's sets. It knows them for ours by their version resources.
ROUTER_FILES    = rtmhost.exe rtutils.dll mprapi.dll rip.dll
IP_HELPER_FILES = iphlpapi.dll route.exe netsh.exe
TUNNEL_FILES    = $(IP_HELPER_FILES) rtmtun.dll rtmtun.exe rtmtap.sys

define version_rules
$(OBJ)/$(1)/version-%.o: tools/release/version.rc include/rtmversion.h | $(AFTER_DEPS)
	$$(call step,RC) $(1)-w64-mingw32-windres -DFILE_NAME=$$* -DFILE_TYPE=VFT_$$(if $$(filter %.exe,$$*),APP,DLL) $$< $$@

$(addprefix $(BUILD)/$(1)/,$(ROUTER_FILES) $(TUNNEL_FILES)): $(BUILD)/$(1)/%: $(OBJ)/$(1)/version-%.o
endef
$(foreach arch,$(ARCHS),$(eval $(call version_rules,$(arch))))

include tools/release/kit.mk

.PHONY: install uninstall install-dev uninstall-dev dist deb

install: $(DLLS) $(foreach set,ROUTER IP_HELPER TUNNEL,$(if $(filter 1,$($(set))),$(call on_both,$($(set)_FILES))))
	$(Q)tools/release/install.sh $(if $(filter 1,$(ROUTER)),--router) $(if $(filter 1,$(IP_HELPER)),--ip-helper) \
	    $(if $(filter 1,$(TUNNEL)),--tunnel) --from $(BUILD) $(call setting,WINEPREFIX)

uninstall:
	$(Q)tools/release/install.sh --uninstall $(call setting,WINEPREFIX)

install-dev: $(call on_both,rtm.dll librtm.a librtutils.a libmprapi.a) $(BUILD)/native/librtm.a
install-dev uninstall-dev:
	$(Q)tools/release/install-dev.sh $@ $(call setting,PREFIX) $(call setting,DESTDIR)

dist: all
	$(Q)tools/release/dist.sh $(patsubst $(BUILD)/%,%,$(PRODUCTS) $(MSVC_FILES))

deb: dist
	$(Q)tools/release/deb.sh
