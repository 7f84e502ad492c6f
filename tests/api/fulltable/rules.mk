FULLTABLE = $(wildcard tests/api/fulltable/*.c) $(SUPPORT)

$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/fulltable.exe: $(call objects,$(arch),$(FULLTABLE))))

ALL_SUITES     += fulltable
NEEDS_fulltable = $(call on_both,rtm.dll fulltable.exe)
