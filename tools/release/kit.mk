# The libraries that only clients use: the native shared one, and those for Microsoft's linker.

# Its number changes only if a program linked with an earlier release would break.
export SONAME = librtm.so.0
SHARED        = $(BUILD)/native/shared/$(SONAME)

# It is never unloaded, because its threads cannot keep it loaded as the DLL's do.
$(SHARED): $(OBJ)/native/rtm.o
	$(call step,LINK) $(CC_native) $(CFLAGS) -shared -o $@ $< \
	    -Wl,-soname,$(SONAME),-Bsymbolic-functions,-z,defs,-z,nodelete,-z,relro,-z,now
	$(Q)ln -sf $(SONAME) $(@D)/librtm.so

PRODUCTS += $(SHARED)

$(call on_both,rtm.def): $(BUILD)/%/rtm.def: $(OBJ)/%/rtm.def
	$(call step,DEF) cp $< $@

# binutils writes import libraries in a form of its own, which on x86 is refused under /SAFESEH.
LLVM_MACHINE_x86_64 = i386:x86-64
LLVM_MACHINE_i686   = i386

$(call on_both,rtm.lib): $(BUILD)/%/rtm.lib: $(BUILD)/%/rtm.def
	$(call step,IMPLIB) llvm-dlltool -m $(LLVM_MACHINE_$*) -k -d $< -l $@

# Not among the PRODUCTS, so that building those takes no LLVM.
MSVC_FILES = $(call on_both,rtm.def rtm.lib)

install-dev: $(SHARED)
install-dev dist: $(MSVC_FILES)
