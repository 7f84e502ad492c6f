# make                                natively
# make HOST=x86_64-w64-mingw32        for Windows; or i686-w64-mingw32
#
# PKG_CONFIG_PATH must lead to that target's rtm.pc.

ifdef HOST
CC     = $(HOST)-gcc
SUFFIX = .exe
endif

all: first$(SUFFIX) follow$(SUFFIX)

%$(SUFFIX): %.c
	$(CC) $(CFLAGS) -o $@ $< $(shell pkg-config --cflags --libs rtm)
