# Getting the products to users: into a Wine prefix, into a developer's folders, into an archive.

PREFIX = /usr/local

.PHONY: install uninstall install-dev uninstall-dev dist

install: $(DLLS)
	$(Q)tools/release/install.sh --from $(BUILD) $(call setting,WINEPREFIX)

uninstall:
	$(Q)tools/release/install.sh --uninstall $(call setting,WINEPREFIX)

install-dev: $(call on_both,rtm.dll librtm.a librtutils.a libmprapi.a) $(BUILD)/native/librtm.a
install-dev uninstall-dev:
	$(Q)tools/release/install-dev.sh $@ $(call setting,PREFIX) $(call setting,DESTDIR)

dist: all
	$(Q)tools/release/dist.sh $(PRODUCTS:$(BUILD)/%=%)
